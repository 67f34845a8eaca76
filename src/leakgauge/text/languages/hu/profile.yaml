name: Hungarian
