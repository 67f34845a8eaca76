name: Thai
