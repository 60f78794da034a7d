"""Thumbnails and captions."""

from PIL import Image, ImageDraw, ImageFont, ImageOps


def photo():
    return Image.frombytes("L", (8, 8), bytes(index * 37 % 256 for index in range(64)))


def halved(picture: Image.Image):
    return picture.resize((4, 4))  # ? halved


class Poster:
    def __init__(self):
        self.canvas = Image.new("RGB", (40, 20))
        self.pen = ImageDraw.Draw(self.canvas)
        self.font = ImageFont.load_default()

    def caption_size(self):
        return self.pen.textsize("sale")  # ? caption

    def letter_size(self):
        return self.font.getsize("s")  # ? letter


def check_halved():
    return halved(photo()).tobytes()


def check_caption():
    return Poster().caption_size()


def check_letter():
    return Poster().letter_size()


def check_resized():
    return photo().resize((3, 3)).tobytes()  # ?


def check_resized_nearest():
    return photo().resize((4, 4), Image.NEAREST).tobytes()  # ?


def check_chain():
    small = photo().convert("RGB").resize((5, 5))  # ?
    return small.tobytes()


def check_antialias():
    return photo().resize((4, 4), Image.ANTIALIAS).size  # ?


def check_fit():
    return ImageOps.fit(photo(), (4, 4)).tobytes()  # ?


def check_fit_kept():
    return ImageOps.fit(photo(), (4, 4), method=Image.NEAREST).tobytes()  # ?


def check_pad():
    return ImageOps.pad(photo(), (4, 4)).tobytes()  # ?


def check_scale():
    return ImageOps.scale(photo(), 0.5).tobytes()  # ?


def check_rotate():
    return photo().rotate(90).tobytes()  # ?


def check_version():
    from PIL import PILLOW_VERSION  # ?

    return bool(PILLOW_VERSION)


def check_linear():
    method = getattr(Image, "LINEAR", 2)  # ?
    return int(method)


def check_guarded():
    try:
        method = Image.Resampling.LANCZOS
    except AttributeError:
        method = Image.ANTIALIAS  # ?
    return int(method)


def check_outline():
    picture = Image.new("L", (6, 6))
    ImageDraw.Draw(picture).rectangle((1, 1, 4, 4), outline=255)  # ?
    return picture.tobytes()
