# Needs Debian's tigervnc-standalone-server, openbox, x11-xserver-utils, sqlitebrowser, adwaita-qt and fonts-dejavu-core.
nodes:
  pc:
    start: [../office/desktop.sh, 5957, sqlitebrowser]
    link: vnc://127.0.0.1:5957
