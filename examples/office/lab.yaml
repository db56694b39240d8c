# Needs Debian's tigervnc-standalone-server, openbox, x11-xserver-utils, libreoffice-calc, libreoffice-gtk3,
# fonts-liberation2 and fonts-dejavu-core.
nodes:
  pc:
    start: [./desktop.sh, 5956, localc, --norestore, --nologo, "--infilter=CSV:44", budget.csv]
    link: vnc://127.0.0.1:5956
