name: Romanian
