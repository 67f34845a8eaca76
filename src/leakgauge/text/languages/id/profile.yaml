name: Indonesian
