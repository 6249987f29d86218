"""Synthetic exports that were written without sight of the detector.

They follow what is known of retail banking and fraud, so a score on them is not the result of
fitting the data to the detector. Changing them to improve a score would defeat that purpose.
"""
