# Needs Debian's qemu-system-x86 and ovmf, and the disk that prepare.sh makes. Watch with: xtigervncviewer -Shared 127.0.0.1:42
nodes:
  vm:
    start: [
      qemu-system-x86_64, -machine, q35, -m, 512, -nic, none, -vga, std, -monitor, none,
      -vnc, "127.0.0.1:42", -boot, "menu=on,splash-time=5000",
      -drive, "if=pflash,format=raw,readonly=on,file=/usr/share/OVMF/OVMF_CODE_4M.fd",
      -drive, "if=pflash,format=raw,snapshot=on,file=/usr/share/OVMF/OVMF_VARS_4M.fd",
      -drive, "if=virtio,format=raw,readonly=on,file=fat:disk"
    ]
    link: vnc://127.0.0.1:5942
