#!/bin/sh
# Draws the forms of one set into a folder: draw.sh training|tuning|held-out FOLDER.
# It needs an X display of 1400x2000 without a window manager. No theme is in two sets.
set -eu
here=$(dirname "$0") out=$2 sheets=/usr/share/javascript
draw() { script=$1 && shift && /usr/bin/python3 -B "$here/draw_$script.py" "$@"; }
swatches() { printf "$sheets/bootswatch/%s/bootstrap.css " "$@"; }
mkdir -p "$out"
XDG_CONFIG_HOME=$(mktemp -d)
trap 'rm -r "$XDG_CONFIG_HOME"' EXIT
export XDG_CONFIG_HOME QT_QPA_PLATFORM=offscreen QT_SCALE_FACTOR
count=1 quick=""
case $1 in
training)
	count=2
	gtk3="Adwaita Adwaita:dark HighContrast HighContrastInverse Arc Arc-Dark Materia Materia-dark Yaru Yaru-dark Breeze Breeze-Dark Greybird Greybird-dark Bluebird
		Menta BlackMATE TraditionalOk Blue-Submarine GreenLaguna"
	gtk4="Default Default:dark Yaru Yaru-dark Arc Breeze Greybird libadwaita libadwaita:dark"
	qt5="Fusion Fusion:dark Windows Windows:dark Breeze Breeze:dark cleanlooks motif plastique
		$(printf 'kvantum:Kv%s ' Ambiance ArcDark Blender Curves3d CurvesLight Dark Flat FlatLight GnomeDark Gray Mojave MojaveLight Simplicity Yaru Cyan DarkRed RoughGlass Brown Gnomish)"
	qt6="Fusion Windows Adwaita-HighContrast Adwaita-HighContrastInverse"
	web="native native-dark underlined pills paper $sheets/bootstrap5/css/bootstrap.css $(swatches flatly slate cerulean superhero cyborg lumen yeti)
		$sheets/bootstrap4/css/bootstrap.css"
	draw madeup "$out" 7000 ;;
tuning)
	gtk3="Numix Blackbird Orchis" gtk4="Orchis-Light Orchis-Dark" qt5="Oxygen kvantum:KvBeige kvantum:KvAdaptaDark" qt6="Adwaita Adwaita-Dark"
	web="$sheets/spectre/spectre.css $(swatches paper darkly)" ;;
held-out)
	gtk3="DarkMint YaruGreen Arc-Lighter Materia-light-compact Yaru-purple-dark" gtk4="Arc-Dark Arc-Lighter Yaru-olive Yaru-sage-dark"
	qt5="$(printf 'kvantum:%s ' Materia MateriaDark KvCurves KvAdapta) ukui-light ukui-dark" qt6=""
	quick="Basic Fusion Imagine Material Material:dark Universal Universal:dark"
	# These are for Bootstrap 5. Their fonts would come from the web.
	(cd "$XDG_CONFIG_HOME" && tar xf "$(npm pack --silent bootswatch@5.3.3)" --wildcards '*/bootstrap.css' && sed -i '/^@import/d' package/dist/*/bootstrap.css)
	web="$(swatches journal united) $(printf "$XDG_CONFIG_HOME/package/dist/%s/bootstrap.css " litera minty solar vapor zephyr)" ;;
esac
for QT_SCALE_FACTOR in 1 1.25 1.5 2; do
	draw qt 5 "$out" $count $qt5
	draw qt 6 "$out" $count $qt6
	for style in $quick; do draw qml "$out" $count $style; done
	draw gtk 3 "$out" $count $QT_SCALE_FACTOR $gtk3
	draw gtk 4 "$out" $count $QT_SCALE_FACTOR $gtk4
	draw web "$out" $count $QT_SCALE_FACTOR $web
	count=1 # most screens are at 100%
done
