#!/bin/sh
# Draws the sheets of one set into a folder: draw.sh tuning|held-out FOLDER [ICON-THEMES].
# It needs an X display of 1600x1400 without a window manager. No theme is in both sets.
set -eu
here=$(dirname "$0") out=$2 themes=${3:-/usr/share/icons} sheets=/usr/share/javascript
icons() { /usr/bin/python3 -B "$here/draw_icons.py" "$out/icons-$1" "$2" $(find "$themes"/$3 -type f -name '*.svg' | sort | awk "NR % $4 < 20"); }
# A theme is drawn light and dark at 100%, and at two other scales in other fonts.
states() {
	for look in "1:Cantarell:$3" "1:Cantarell:$4" "1.25:DejaVu Sans:$3" "2:Liberation Sans:$4"; do
		font=${look#*:}
		/usr/bin/python3 -B "$here/draw_states.py" "$1" "$out/states-$1-$2" "${look%%:*}" "${font%%:*}" "${font#*:}"
	done
}
case $1 in
tuning)
	icons adwaita 16 Adwaita/scalable 25
	icons breeze 22 breeze/actions/22 55
	icons papirus 24 Papirus/24x24/apps 180
	icons tango 24 Tango/scalable 20
	states gtk adwaita Adwaita Adwaita:dark
	states gtk arc Arc Arc-Dark
	states gtk materia Materia Materia-dark
	states qt fusion Fusion Fusion:dark
	states qt breeze Breeze Breeze:dark
	states web native native native:dark
	states web bootswatch $sheets/bootswatch/flatly/bootstrap.css $sheets/bootswatch/darkly/bootstrap.css ;;
held-out)
	icons yaru 16 Yaru/scalable 30
	icons numix 24 Numix/24/actions 20
	icons numix-files 24 Numix/24/mimetypes 20
	states gtk yaru Yaru Yaru-dark
	states gtk greybird Greybird Greybird-dark
	states gtk orchis Orchis-Light Orchis-Dark
	states qt oxygen Oxygen Oxygen:dark
	states qt windows Windows Windows:dark
	states web bootstrap $sheets/bootstrap5/css/bootstrap.css $sheets/bootswatch/slate/bootstrap.css ;;
esac
