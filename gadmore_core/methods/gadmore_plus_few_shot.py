"""`gadmore-plus`, given the same few normal nodes as the 10-shot baselines."""

from gadmore_core.methods.gadmore_plus import GadMorePlus


class GadMorePlusFewShot(GadMorePlus):
    """It learns from them exactly as it does from a user's labels."""

    name = "gadmore-plus-10shot"
    takes_shots = True
