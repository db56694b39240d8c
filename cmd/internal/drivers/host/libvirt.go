package host

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/power/libvirt"
	"github.com/lootrig/lootrig/rig"
)

func init() { table["libvirt"] = openLibvirt }

func openLibvirt(ctx context.Context, address *url.URL, node configs.Node) (rig.Devices, error) {
	options, err := configs.Options(address, "connect", "drive")
	if err != nil {
		return rig.Devices{}, err
	}
	domain := libvirt.Domain{Name: strings.Trim(address.Host+address.Path, "/"), Drive: options.Get("drive")}
	domain.URI, err = url.Parse(withPluses(cmp.Or(options.Get("connect"), "qemu:///system")))
	if err != nil || domain.URI.Scheme == "" || domain.Name == "" || strings.Contains(domain.Name, "/") {
		return rig.Devices{}, status.Wrong.Errorf("expected libvirt://DOMAIN, with ?connect=URI for another daemon than qemu:///system")
	}
	devices, err := answering(ctx, node, domain)
	devices.Media = domain
	return devices, err
}
