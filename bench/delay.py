"""For slow-link: gives each packet of a TUN device back to it, so many milliseconds later."""

import fcntl
import os
import select
import struct
import sys
import time
from collections import deque

TUNSETIFF, TUNSETOFFLOAD = 0x400454CA, 0x400454D0
TUN_WITH_VNET_HEADER = 0x0001 | 0x1000 | 0x4000
CHECKSUMS_AND_TSO = 0x01 | 0x02  # Packets then come unsegmented, and so are far fewer.

name, seconds = sys.argv[1], float(sys.argv[2]) / 1000
device = os.open("/dev/net/tun", os.O_RDWR)
fcntl.ioctl(device, TUNSETIFF, struct.pack("16sH22x", name.encode(), TUN_WITH_VNET_HEADER))
fcntl.ioctl(device, TUNSETOFFLOAD, CHECKSUMS_AND_TSO)
held: deque[tuple[float, bytes]] = deque()
while True:
    wait = max(held[0][0] - time.monotonic(), 0) if held else None
    if select.select([device], [], [], wait)[0]:
        held.append((time.monotonic() + seconds, os.read(device, 70_000)))
    while held and held[0][0] <= time.monotonic():
        os.write(device, held.popleft()[1])
