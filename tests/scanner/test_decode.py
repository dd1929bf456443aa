import io
import struct
import zlib
from contextlib import suppress
from itertools import product

import numpy as np
import pillow_heif
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps, TiffImagePlugin
from reportlab.pdfgen.canvas import Canvas

from simulator.scenes import make_photo, play_on_paper
from steamrollers.exceptions import MalformedError
from steamrollers.scanner.decode.file_types import type_of
from steamrollers.scanner.decode.negative import has_a_negative_page
from steamrollers.scanner.decode.pages import decode
from steamrollers.scorer.sheet import load_sheet
from steamrollers.templates.board import Blank
from tests.helpers import CLASSIC, PHOTO_22, RULES_22, damaged, marks

PHOTO = Image.open(PHOTO_22).convert("RGB").resize((900, 1200))


def saved(image, kind, **options):
    pillow_heif.register_heif_opener()
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def ink_on_clear_film():
    film = Image.new("RGBA", PHOTO.size)
    film.putalpha(PHOTO.convert("L").point(lambda level: 255 - level))
    return film


FILES = {
    "progressive JPEG": lambda: saved(PHOTO, "JPEG", progressive=True, quality=90),
    "CMYK JPEG": lambda: saved(PHOTO.convert("CMYK"), "JPEG", quality=90),
    "motion photo": lambda: PHOTO_22.read_bytes() + b"\0\0\0\x18ftypmp42" + bytes(5000),
    "HEIC": lambda: saved(PHOTO, "HEIF", quality=60, enc_params={"preset": "ultrafast"}),
    "AVIF": lambda: saved(PHOTO, "AVIF", speed=10),
    "WebP": lambda: saved(PHOTO, "WEBP", method=0),
    "grey PNG": lambda: saved(PHOTO.convert("L"), "PNG"),
    "palette PNG": lambda: saved(PHOTO.quantize(), "PNG"),
    "alpha PNG": lambda: saved(ink_on_clear_film(), "PNG", compress_level=1),
    "16-bit PNG": lambda: saved(
        Image.fromarray(np.asarray(PHOTO.convert("L")).astype(np.uint16) * 257), "PNG", compress_level=1
    ),
    "TIFF": lambda: saved(PHOTO, "TIFF", compression="tiff_lzw"),
    "BMP": lambda: saved(PHOTO, "BMP"),
    "PNM": lambda: saved(PHOTO, "PPM"),
    "PDF after a mail header": lambda: b"From: scanner\r\n\r\n" + saved(PHOTO, "PDF"),
    "TIFF at a fax's two resolutions": lambda: saved(PHOTO.resize((1800, 900)), "TIFF", dpi=(200, 75)),
    "TIFF after its thumbnail": lambda: saved(
        PHOTO.reduce(8), "TIFF", save_all=True, append_images=[PHOTO.copy()]
    ),
    "PDF a metre wide": lambda: saved(PHOTO, "PDF", resolution=20),
}


@pytest.mark.parametrize("kind", FILES)
def test_every_format_is_told_by_content(tmp_path, read_file, kind):
    (path := tmp_path / "Zoë 写真 1.HEIC").write_bytes(FILES[kind]())
    assert read_file(path) == [load_sheet(RULES_22)]
    picture = decode(path)
    assert (picture.pages, picture.rgb.shape[0] / picture.rgb.shape[1]) == (1, pytest.approx(4 / 3, 0.01))


def test_each_page_of_a_long_tiff_is_found_past_flagged_thumbnails():
    file = io.BytesIO()
    with TiffImagePlugin.AppendingTiffWriter(file) as tiff:
        for level, kind in product(range(0, 200, 5), (1, 0)):
            Image.new("L", (40, 40), level + kind).save(
                tiff, "TIFF", compression="tiff_lzw", tiffinfo={254: kind}
            )
            tiff.newFrame()
    pictures = [decode(file.getvalue(), page) for page in (0, 1, 39)]
    assert [(picture.pages, picture.rgb.max()) for picture in pictures] == [(40, 0), (40, 5), (40, 195)]


@pytest.mark.parametrize("kind", ["HEIF", "AVIF", "WEBP", "PNG"])
@pytest.mark.parametrize(("frames", "pages"), [(3, 3), (11, 1)], ids=["a few pictures", "a film"])
def test_each_picture_in_one_file_is_a_page(kind, frames, pages):
    first, *others = (Image.new("RGB", (64, 64), (20 * n,) * 3) for n in range(frames))
    last = decode(saved(first, kind, save_all=True, append_images=others), pages - 1)
    assert (last.pages, last.rgb.mean()) == (pages, pytest.approx(20 * (pages - 1), abs=4))


def test_a_large_picture_with_alpha_is_flattened_in_bands_without_seams():
    image = Image.linear_gradient("L").resize((4100, 2051)).convert("LA")
    assert np.abs(decode(image).rgb[..., 0] - np.asarray(image.convert("L").reduce(2), int)).max() <= 1


def test_a_48_megapixel_photo_is_decoded_small(tmp_path, read_file):
    PHOTO.resize((6000, 8000), Image.Resampling.BILINEAR).save(tmp_path / "large.jpg")
    assert decode(tmp_path / "large.jpg").rgb.shape == (2000, 1500, 3)
    assert read_file(tmp_path / "large.jpg") == [load_sheet(RULES_22)]


def png_claiming(width, height):
    small = saved(Image.new("L", (1, 1)), "PNG")
    header = b"IHDR" + struct.pack(">II", width, height) + small[24:29]
    return small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]


def pdf(pages=1, **options):
    canvas = Canvas(io.BytesIO(), **options)
    for _ in range(pages):
        canvas.showPage()
    return canvas.getpdfdata()


BAD_FILES = {
    "empty": lambda: b"",
    "cut off": lambda: PHOTO_22.read_bytes()[:90_000],
    "not a picture": lambda: b"Dear diary",
    "250 megapixels": lambda: png_claiming(16_000, 16_000),
    "needs a password": lambda: pdf(encrypt="secret"),
    "JPEG XL files cannot": lambda: b"\xff\x0a" + bytes(50),
    "GIF files cannot": lambda: saved(PHOTO.reduce(8), "GIF"),
    "Save the photo as JPEG": lambda: saved(PHOTO.reduce(8), "TGA"),
    "DNG raw files cannot": lambda: saved(PHOTO.reduce(8), "TIFF", tiffinfo={254: 1, 50706: b"\1\4\0\0"}),
    "Camera raw files cannot": lambda: saved(PHOTO.reduce(8), "TIFF", tiffinfo={254: 1}),
    "limit of 500": lambda: pdf(501),
}


@pytest.mark.parametrize("words", BAD_FILES)
def test_a_bad_file_gives_its_cause(tmp_path, words):
    (tmp_path / "bad.jpg").write_bytes(BAD_FILES[words]())
    with pytest.raises(MalformedError, match=words):
        decode(tmp_path / "bad.jpg")


JPEG_KINDS = {
    "plain": {},
    "progressive": {"progressive": True},
    "with restart marks": {"restart_marker_blocks": 4},
}
TRAILERS = {"nothing": b"", "a phone's own data": np.random.default_rng(0).bytes(9000) + b"\xff\xd9 SEFT"}


@pytest.mark.parametrize("trailer", TRAILERS)
@pytest.mark.parametrize("kind", JPEG_KINDS)
def test_a_jpeg_needs_no_end_mark_but_all_of_its_picture(kind, trailer):
    noisy = Image.blend(PHOTO.reduce(3), Image.effect_noise((300, 400), 60).convert("RGB"), 0.3)
    whole = saved(noisy, "JPEG", **JPEG_KINDS[kind])
    assert np.array_equal(decode(whole[:-2] + TRAILERS[trailer]).rgb, decode(whole).rgb)
    for share in (0.3, 0.6, 0.9):
        with pytest.raises(MalformedError, match="cut off"):
            decode(whole[: int(share * len(whole))] + TRAILERS[trailer])


@pytest.mark.parametrize("ending", [b"", b"\xff\xd9"], ids=["bare", "given an end mark"])
def test_a_jpeg_that_is_cut_at_a_restart_mark_is_not_whole(ending):
    whole = saved(PHOTO, "JPEG", restart_marker_rows=1)
    with pytest.raises(MalformedError, match="cut off"):
        decode(whole[: whole.rindex(b"\xff\xd3")] + ending)


def test_a_progressive_jpeg_that_is_cut_between_its_scans_is_not_whole():
    whole = saved(PHOTO, "JPEG", progressive=True)
    with pytest.raises(MalformedError, match="cut off"):
        decode(whole[: whole.rindex(b"\xff\xc4")])


def test_a_whole_jpeg_may_be_the_grey_of_one_that_is_cut_short():
    assert decode(saved(Image.new("RGB", (64, 64), (128,) * 3), "JPEG")).rgb.shape == (64, 64, 3)


def test_a_scan_that_is_white_on_black(tmp_path, read_file):
    (drawn,) = make_photo(tmp_path / "scan.jpg", 1, ["black-and-white"])
    ImageOps.invert(Image.open(tmp_path / "scan.jpg")).save(tmp_path / "negative.pdf")
    assert list(map(marks, read_file(tmp_path / "negative.pdf"))) == [drawn]


@pytest.mark.parametrize(("black", "grain"), [(0, 0), (60, 5)])
def test_a_page_that_is_white_on_black_is_not_lost_beside_ordinary_ones(tmp_path, read_file, black, grain):
    papers, drawn = zip(
        *(play_on_paper(Blank(CLASSIC), [], np.random.default_rng(n)) for n in range(3)), strict=True
    )
    *ordinary, last = (paper.image for paper in papers)
    negative = np.maximum(~last, black) + np.random.default_rng(0).normal(0, grain, (*last.shape[:2], 1))
    joined = np.concatenate([*ordinary, negative.clip(0, 255).astype(np.uint8)])
    Image.fromarray(joined).save(tmp_path / "all.jpg")
    assert tuple(map(marks, read_file(tmp_path / "all.jpg"))) == drawn


def test_a_black_table_is_not_searched_as_a_negative():
    page = play_on_paper(Blank(CLASSIC), [], np.random.default_rng(0))[0].image
    assert not has_a_negative_page(np.pad(page, ((300, 300), (300, 300), (0, 0)), constant_values=8))
    assert has_a_negative_page(np.concatenate([*[page[::2, ::2]] * 19, ~page[::2, ::2]]))


@pytest.mark.parametrize(("suffix", "axis", "count"), [("jpg", 0, 12), ("pdf", 1, 4)], ids=["down", "across"])
def test_pages_that_a_scan_app_has_joined(tmp_path, read_file, suffix, axis, count):
    played = [play_on_paper(Blank(CLASSIC), [], np.random.default_rng(n)) for n in range(3)] * 4
    papers, drawn = zip(*played[:count], strict=True)
    Image.fromarray(np.concatenate([paper.image for paper in papers], axis)).save(tmp_path / f"all.{suffix}")
    assert tuple(map(marks, read_file(tmp_path / f"all.{suffix}"))) == drawn


def test_a_file_over_200_mb(tmp_path):
    with (tmp_path / "huge.jpg").open("wb") as file:
        file.truncate(200_000_001)
    with pytest.raises(MalformedError, match="200 MB"):
        decode(tmp_path / "huge.jpg")


@pytest.mark.parametrize("size", [(1, 1), (3000, 2), (400, 300)])
def test_a_picture_of_nothing_says_no_sheet(tmp_path, read_file, size):
    Image.effect_noise(size, 60).save(tmp_path / "noise.png")
    (failure,) = read_file(tmp_path / "noise.png")
    assert "no sheet" in str(failure.message)


@given(
    content=st.sampled_from(["JPEG", "PNG", "WEBP", "PDF", "TIFF", "BMP"]).flatmap(
        lambda kind: damaged(saved(Image.new("RGB", (16, 16)), kind))
    )
)
def test_damaged_pictures_decode_or_give_an_error(tmp_path, content):
    (tmp_path / "file").write_bytes(content)
    with suppress(MalformedError):
        assert decode(tmp_path / "file", long_side=64).rgb.shape[2] == 3


@given(st.binary(max_size=40))
def test_videos_and_notes_are_of_no_kind(rest):
    assert [type_of(head + rest) for head in (b"\0\0\0\x18ftypmp42", b"{\\rtf1", b"RIFF\0\0\0\0AVI ")] == [
        None
    ] * 3
