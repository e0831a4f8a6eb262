"""TextGCN and BertGCN. Only `encoder` needs the package transformers, and imports it on use."""
