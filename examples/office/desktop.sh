#!/bin/sh
# Runs a program on a desktop at a loopback VNC port. Usage: [LOOK=NAME] desktop.sh PORT PROGRAM [ARGUMENT...]
# Its home folder, homes/pc, starts as a copy of home, and is left for a look at what was saved.
set -eu
port=$1
shift
size=1920x1080 dpi=96 antialias=true subpixels=none hinting=hintslight frames=Clearlooks
case ${LOOK:-1080p} in
1080p) ;;
1366x768) size=1366x768 ;;
125) dpi=120 && export QT_SCALE_FACTOR=1.25 ;;
150) dpi=144 && export QT_SCALE_FACTOR=1.5 ;;
4K) size=3840x2160 dpi=192 && export QT_SCALE_FACTOR=2 GDK_SCALE=2 GDK_DPI_SCALE=0.5 ;;
dark) frames=Onyx && export GTK_THEME=Adwaita:dark QT_STYLE_OVERRIDE=Adwaita-Dark ;;
LCD) subpixels=rgb hinting=hintfull ;;
unsmoothed) antialias=false hinting=hintfull ;;
*) echo "LOOK is one of: 1080p 1366x768 125 150 4K dark LCD unsmoothed" >&2 && exit 2 ;;
esac

export HOME="$PWD/homes/pc" LANG=C.UTF-8 SAL_USE_VCLPLUGIN=gtk3 QT_FONT_DPI=96
export DBUS_SESSION_BUS_ADDRESS=disabled: GSETTINGS_BACKEND=memory NO_AT_BRIDGE=1
unset WAYLAND_DISPLAY XDG_CONFIG_HOME XDG_DATA_HOME LANGUAGE LC_ALL
rm -rf "$HOME"
mkdir -p homes
cp -R home "$HOME"
cd "$HOME"

mkdir -p .config/fontconfig .config/openbox
sed "s/Clearlooks/$frames/" /etc/xdg/openbox/rc.xml >.config/openbox/rc.xml
cat >.config/fontconfig/fonts.conf <<END
<fontconfig><alias binding="strong"><family>sans-serif</family><prefer><family>DejaVu Sans</family></prefer></alias>
<match target="font">
  <edit name="antialias"><bool>$antialias</bool></edit>
  <edit name="rgba"><const>$subpixels</const></edit>
  <edit name="hintstyle"><const>$hinting</const></edit>
</match></fontconfig>
END
printf 'Xft.%s\n' "dpi: $dpi" "antialias: $antialias" "rgba: $subpixels" "hintstyle: $hinting" >.Xresources

# Xvnc writes its display's number once it takes clients. They end when it does.
Xvnc -displayfd 1 -interface 127.0.0.1 -rfbport "$port" -nolisten tcp -SecurityTypes None -geometry "$size" -depth 24 -dpi "$dpi" | {
    read -r number
    export DISPLAY=":$number"
    xrdb -nocpp .Xresources
    openbox --startup "$*"
}
