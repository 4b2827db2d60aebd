from contextlib import ExitStack

import cv2

from provise.vision.threads import opencv_on_one_thread


def test_the_setting_is_restored_by_the_last_to_leave_and_not_the_first(request):
    usual = cv2.getNumThreads()
    request.addfinalizer(lambda: cv2.setNumThreads(usual))
    cv2.setNumThreads(3)
    with ExitStack() as first, ExitStack() as second:
        first.enter_context(opencv_on_one_thread())
        second.enter_context(opencv_on_one_thread())
        first.close()
        assert cv2.getNumThreads() == 1
    assert cv2.getNumThreads() == 3
