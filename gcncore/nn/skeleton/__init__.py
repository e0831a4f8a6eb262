"""ST-GCN (Yan, Xiong and Lin 2018), which tells actions apart by how a skeleton moves."""
