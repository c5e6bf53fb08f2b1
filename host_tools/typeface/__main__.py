from pathlib import Path

import firmware.screens.fonts
from host_tools.typeface.modules import CUTS, source

for name, cut in CUTS.items():
    path = Path(firmware.screens.fonts.__file__).with_name(f"{name}.py")
    path.write_text(source(cut), newline="\n")
    print(path)
