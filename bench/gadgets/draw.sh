#!/bin/sh
# Draws the forms of one set into a folder: draw.sh training|tuning|held-out FOLDER.
# It needs an X display of 1400x2000 without a window manager. No theme is in two sets.
set -eu
here=$(dirname "$0") out=$2 sheets=/usr/share/javascript
draw() { script=$1 && shift && /usr/bin/python3 -B "$here/draw_$script.py" "$@"; }
swatches() { printf "$sheets/bootswatch/%s/bootstrap.css " "$@"; }
mkdir -p "$out"
case $1 in
training)
	count=3
	gtk3="Adwaita Adwaita:dark HighContrast HighContrastInverse Arc Arc-Dark Materia Materia-dark Yaru Yaru-dark Breeze Breeze-Dark Greybird Greybird-dark Bluebird
		Menta BlackMATE TraditionalOk Blue-Submarine GreenLaguna"
	gtk4="Default Default:dark Yaru Yaru-dark Arc Breeze Greybird libadwaita libadwaita:dark"
	qt5="Fusion Fusion:dark Windows Windows:dark Breeze Breeze:dark cleanlooks motif plastique
		$(printf 'kvantum:Kv%s ' Ambiance ArcDark Blender Curves3d CurvesLight Dark Flat FlatLight GnomeDark Gray Mojave MojaveLight Simplicity Yaru Cyan DarkRed RoughGlass Brown Gnomish)"
	qt6="Fusion Windows Adwaita-HighContrast Adwaita-HighContrastInverse"
	web="native native-dark underlined pills paper $sheets/bootstrap5/css/bootstrap.css $(swatches flatly slate cerulean superhero cyborg lumen yeti)
		$sheets/bootstrap4/css/bootstrap.css"
	draw madeup "$out" 10000 ;;
tuning)
	count=1
	gtk3="Numix Blackbird Orchis Menta BlackMATE TraditionalOk DarkCold Blue-Submarine GreenLaguna"
	gtk4="Orchis-Light Orchis-Dark libadwaita libadwaita:dark Default-hc Greybird-dark"
	qt5="Oxygen $(printf 'kvantum:Kv%s ' Beige AdaptaDark Cyan DarkRed RoughGlass GnomeAlt antumAlt FlatRed)"
	qt6="Adwaita Adwaita-Dark Adwaita-HighContrast Adwaita-HighContrastInverse Fusion:dark Windows:dark"
	web="$sheets/spectre/spectre.css $sheets/bootstrap4/css/bootstrap.css $sheets/milligram/milligram.css
		$(swatches paper darkly cyborg lumen sandstone simplex)" ;;
held-out)
	count=1
	gtk3="BlueMenta Green-Submarine YaruOk" gtk4="Default-hc-dark Breeze-Dark" qt5="kvantum:KvMojaveMixed kvantum:KvOxygen kvantum:KvSimplicityDark" qt6=""
	web=$(swatches cosmo spacelab yeti) ;;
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
