#!/bin/sh
# Draws the forms of one set into a folder: draw.sh training|tuning|held-out FOLDER.
# It needs an X display of 1400x2000 without a window manager. No theme is in two sets.
set -eu
here=$(dirname "$0") out=$2 sheets=/usr/share/javascript
draw() { script=$1 && shift && /usr/bin/python3 -B "$here/draw_$script.py" "$@"; }
mkdir -p "$out"
case $1 in
training)
	count=3
	gtk3="Adwaita Adwaita:dark HighContrast HighContrastInverse Arc Arc-Dark Materia Materia-dark Yaru Yaru-dark Breeze Breeze-Dark"
	gtk4="Default Default:dark Yaru Yaru-dark Arc Breeze"
	qt5="Fusion Fusion:dark Windows Windows:dark Breeze Breeze:dark cleanlooks motif kvantum:KvAmbiance kvantum:KvMojave kvantum:KvMojaveLight kvantum:KvFlat kvantum:KvSimplicity"
	qt6="Fusion Windows"
	web="native native-dark underlined pills $sheets/bootstrap5/css/bootstrap.css"
	draw madeup "$out" 6000 ;;
tuning)
	count=1
	gtk3="Greybird Greybird-dark Bluebird" gtk4="Greybird" qt5="plastique kvantum:KvCurvesLight kvantum:KvGray" qt6=""
	web="paper $sheets/bootswatch/flatly/bootstrap.css $sheets/bootswatch/slate/bootstrap.css" ;;
held-out)
	count=2
	gtk3="Numix Blackbird Orchis" gtk4="Orchis-Light Orchis-Dark" qt5="Oxygen kvantum:KvBeige kvantum:KvAdaptaDark" qt6="Adwaita Adwaita-Dark"
	web="$sheets/spectre/spectre.css $sheets/bootswatch/paper/bootstrap.css $sheets/bootswatch/darkly/bootstrap.css" ;;
esac
XDG_CONFIG_HOME=$(mktemp -d)
trap 'rm -r "$XDG_CONFIG_HOME"' EXIT
export XDG_CONFIG_HOME QT_QPA_PLATFORM=offscreen QT_SCALE_FACTOR
for QT_SCALE_FACTOR in 1 1.25 1.5 2; do
	draw qt 5 "$out" $count $qt5
	draw qt 6 "$out" $count $qt6
	draw gtk 3 "$out" $count $QT_SCALE_FACTOR $gtk3
	draw gtk 4 "$out" $count $QT_SCALE_FACTOR $gtk4
	draw web "$out" $count $QT_SCALE_FACTOR $web
done
