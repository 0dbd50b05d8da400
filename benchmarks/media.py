"""Importing 3,000 images, as JPEG and as PNG. They are seeded crops of the two photos that scikit-learn has."""

import random
from pathlib import Path

from PIL import Image
from sklearn.datasets import load_sample_images

from benchmarks.harness import new_home, turnout

IMAGES, SIZE = 3000, (512, 384)


def megabytes(folder: Path) -> float:
    return sum(file.stat().st_size for file in folder.rglob("*.*")) / 10**6


def main() -> None:
    home, photos = new_home(), list(map(Image.fromarray, load_sample_images().images))
    corners = [(photo, x, y) for photo in photos for x in range(128) for y in range(43)]
    for ending, options in (("jpg", {"quality": 90}), ("png", {"compress_level": 3})):
        (folder := home / ending).mkdir()
        for number, (photo, x, y) in enumerate(random.Random(0).sample(corners, IMAGES)):
            photo.crop((x, y, x + SIZE[0], y + SIZE[1])).save(folder / f"{number}.{ending}", **options)
        before, result = megabytes(home / "files"), turnout("import_items", ending, folder)
        print(
            f"{result['items']:,} as {ending}: {result['seconds']:.1f} s, {result['megabytes']:.0f} MB of memory, "
            f"{megabytes(folder):.0f} MB stored as {megabytes(home / 'files') - before:.0f} MB"
        )


if __name__ == "__main__":
    main()
