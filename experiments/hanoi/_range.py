"""The towers that the scripts check, move by move."""

DISKS = range(1, 15)
RANGE = f"every move, {DISKS[0]} to {DISKS[-1]} disks"
TABLED = 6  # Move-by-move tables stop at this many disks. The checks go on through all of DISKS.
