name: Hindi
