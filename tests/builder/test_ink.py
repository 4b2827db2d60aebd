import cv2
import numpy as np

from provise.builder.validation.paintings import Painting


def test_an_outline_goes_and_a_label_stays():
    scene = np.full((400, 400, 3), 2, np.uint8)
    image = cv2.line(scene.copy(), (50, 300), (350, 300), (255, 255, 255), 10)
    cv2.line(image, (50, 300), (350, 300), (255, 0, 255), 4)
    image[100:140, 100:220] = 255
    cv2.putText(image, "2.85 m", (108, 128), 0, 0.8, (0, 0, 0), 2)
    bare = Painting(scene, image).bare().image
    assert (bare[100:140, 100:220] == image[100:140, 100:220]).all()
    assert bare[296, 200].tolist() == [2, 2, 2]
    assert bare[300, 200].tolist() == [255, 0, 255]
