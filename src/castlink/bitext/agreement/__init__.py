"""The default model: two lexicalised HMMs that share one lexicon and are trained to agree."""
