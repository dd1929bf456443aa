"""`make site`."""

from phone.making.python_parts import ROOT
from phone.making.site import MOST_GZIPPED_BYTES, gzipped_bytes, site_files, write

files = site_files(cache=ROOT / "build/site-packages")
size = gzipped_bytes(files)
if size > MOST_GZIPPED_BYTES:
    raise SystemExit(
        f"The site takes {size / 1e6:.1f} MB gzipped, over its limit. Leave more out of its parts."
    )
write(files, ROOT / "build/site")
print(f"build/site has {len(files)} files, of {size / 1e6:.1f} MB gzipped.")
