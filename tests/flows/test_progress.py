import logging

from flows.progress import log


def test_progress_is_logged_unless_the_host_chooses_a_level(caplog):
    log.debug("too detailed")
    log.info("step %d", 1)
    with caplog.at_level(logging.WARNING, "gadmore"):
        caplog.handler.setLevel(logging.NOTSET)
        log.info("step %d", 2)
    assert caplog.messages == ["step 1"]
