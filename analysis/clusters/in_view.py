"""The tables of two columns that the default method was developed on, by their digests.

They are those of `benchmarks.contrast_experts`. A study that shows one holds the method in-sample.
"""

# The beginnings of their `RatedItem.sample_digest`.
DIGESTS = """
eebdf04e6e8f 87e266166309 5b26597bbe01 e46034224a33 7ce744e1085b 6f37b79c72f5 5152b81e70a4
44b517f1b501 560519232405 30385f95d6ce c393aa59b83f e33ef180f8f6 f7ef372586ba 053a47474aaf
4d57d1478c92 ced46cbe4671 8ac0e212d539 a364d439e3ac 86c52f6a76e9 11865645a1a5 f414e9224865
f1c35dbf0bc4 ad8c94936bdd 9b3965430eba 6717e90325f4 174a42ffccac 6538e0b0d624 ae31e7cfcbdf
"""


def was_in_view(sample_digest: str) -> bool:
    return sample_digest[:12] in DIGESTS.split()
