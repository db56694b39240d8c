#!/bin/sh
# Makes a disk, as a folder, with GRUB, Debian's kernel and a BusyBox shell. Usage: prepare.sh [FOLDER]
# Needs grub-efi-amd64-bin, busybox-static, cpio and, for the kernel, debian-installer-12-netboot-amd64.
set -eu
disk=${1:-disk}
kernel=${KERNEL:-/usr/lib/debian-installer/images/12/amd64/text/debian-installer/amd64/linux}
seconds=${MENU_SECONDS:-1}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

mkdir -p "$disk/EFI/BOOT" "$work/bin" "$work/dev" "$work/proc" "$work/tmp"
cp "$kernel" "$disk/linux"
grub-mkimage -O x86_64-efi -p / -o "$disk/EFI/BOOT/BOOTX64.EFI" normal linux fat part_msdos halt echo font gfxterm efi_gop
cp /usr/share/grub/euro.pf2 "$disk/"
cat >"$disk/grub.cfg" <<END
loadfont /euro.pf2
set gfxmode=1024x768
terminal_output gfxterm
set menu_color_normal=cyan/blue
set menu_color_highlight=white/blue
set timeout=$seconds
menuentry "Halt" { halt }
menuentry "Lab Linux (recovery)" {
	linux /linux quiet entry=recovery
	initrd /initrd
}
menuentry "Lab Linux" {
	echo Loading
	linux /linux cryptomgr.notests quiet entry=normal
	initrd /initrd
}
END

cp "$(command -v busybox)" "$work/bin/"
cat >"$work/init" <<'END'
#!/bin/busybox sh
/bin/busybox --install -s /bin
mount -t devtmpfs dev /dev
mount -t proc proc /proc
exec setsid sh -c 'exec sh </dev/tty1 >/dev/tty1 2>&1'
END
chmod +x "$work/init"
(cd "$work" && find . | cpio --quiet -o -H newc) >"$disk/initrd"
