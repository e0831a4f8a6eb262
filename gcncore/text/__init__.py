"""A corpus as a graph of documents and words (Yao, Mao and Luo 2019). The networks are in `nn.text`."""
