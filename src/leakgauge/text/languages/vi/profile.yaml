name: Vietnamese
scripts: LATIN
frequent_words:
  anh bạn các cho có của đã được không khi là một này người những ở tên tôi trong và với
