organization_words: 公 司 有 限 医 院 大 学 银 行 集 团
place_words: 省 市 区 县 镇 村 路 街 号 室 楼
