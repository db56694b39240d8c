#!/bin/bash
# Runs this folder's tests in a QEMU guest, on Debian's kernel with its real USB
# gadget (dummy_hcd), V4L2 (vivid) and SPI drivers. Arguments go to the test binary.
# The kernel package is unpacked into a cache; it is not installed.
set -euo pipefail
cd "$(dirname "$0")/../.."
PATH=$PATH:/usr/sbin:/sbin

for program in qemu-system-x86_64 busybox cpio modprobe apt-get; do
	if ! command -v "$program" >/dev/null; then
		echo "$program is missing; on Debian for amd64: apt-get install qemu-system-x86 busybox-static cpio kmod" >&2
		exit 2
	fi
done

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

kernel=${XDG_CACHE_HOME:-$HOME/.cache}/lootrig/guest-kernel
if [ ! -d "$kernel" ]; then
	package=$(apt-cache depends linux-image-amd64 | awk '$1 == "Depends:" && /linux-image/ { print $2 }')
	(cd "$work" && apt-get -qq download "$package")
	dpkg -x "$work"/*.deb "$work/kernel"
	depmod -b "$work/kernel" "$(ls "$work/kernel/lib/modules")"
	mkdir -p "$(dirname "$kernel")"
	mv "$work/kernel" "$kernel"
fi
release=$(ls "$kernel/lib/modules")

root=$work/root
mkdir -p "$root"/{bin,dev,modules,proc,sys,tmp}
cp "$(command -v busybox)" "$root/bin/"
cp e2e/guest/init.sh "$root/init"
export CGO_ENABLED=0 GOOS=linux GOARCH=amd64
go build -tags static -ldflags=-s -o "$root/bin/" ./cmd/loot ./cmd/loot-pod
go test -c -tags static,guest -o "$root/bin/guest.test" ./e2e/guest
printf '%s\n' -test.v "$@" >"$root/arguments"

modprobe -d "$kernel" -S "$release" --show-depends --all \
	dummy_hcd usb_f_hid usb_f_mass_storage usbhid hid-generic evdev usb-storage sd_mod sr_mod vivid parport_pc spi-butterfly |
	awk '$1 == "insmod" && !seen[$2]++ { print $2 }' >"$work/modules"
xargs -a "$work/modules" cp -t "$root/modules"
xargs -a "$work/modules" -n 1 basename >"$root/modules/order"
(cd "$root" && find . | cpio --quiet -o -H newc) >"$work/initrd"

timeout --foreground 600 qemu-system-x86_64 -accel tcg -cpu max -m 1024 -nic none -display none -monitor none \
	-serial stdio -no-reboot -kernel "$kernel/boot/vmlinuz-$release" -initrd "$work/initrd" \
	-append 'console=ttyS0 loglevel=3 panic=-1' </dev/null | tee "$work/log"
grep -q '^the tests ended with status 0' "$work/log"
