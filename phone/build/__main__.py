"""`make site`."""

from phone.build.packages import ROOT
from phone.build.site import MAX_GZIPPED_BYTES, gzipped_bytes, site_files, write

files = site_files(cache=ROOT / "build/site-packages")
size = gzipped_bytes(files)
if size > MAX_GZIPPED_BYTES:
    raise SystemExit(
        f"The site takes {size / 1e6:.1f} MB gzipped, over its limit. Leave more out of its parts."
    )
write(files, ROOT / "build/site")
print(f"build/site has {len(files)} files, of {size / 1e6:.1f} MB gzipped.")
