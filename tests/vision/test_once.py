import weakref

import numpy as np

from provise.vision.arrays import grey, with_area
from provise.vision.images import decode, encode
from tests.support.packages import scene


def test_work_on_a_read_only_image_is_kept_until_the_image_goes():
    image = decode(encode(scene(1, (640, 480))))
    small = weakref.ref(with_area(image, 100))
    assert with_area(image, 100) is small()
    assert with_area(image, 50).shape != small().shape
    assert with_area(image, 1000) is image
    del image
    assert small() is None


def test_an_image_that_can_change_is_looked_at_afresh():
    image = np.zeros((4, 4, 3), np.uint8)
    assert grey(image).max() == 0
    image[:] = 255
    assert grey(image).max() == 255
