package libvirt

import (
	"context"
	"encoding/xml"
	"slices"
	"strings"

	"github.com/digitalocean/go-libvirt"

	"github.com/lootrig/lootrig/internal/status"
)

// element is any part of a domain's XML. A drive is sent back whole, since libvirt takes what is left out for a change.
type element struct {
	XMLName    xml.Name
	Attributes []xml.Attr `xml:",any,attr"`
	Text       string     `xml:",chardata"`
	Children   []element  `xml:",any"`
}

func (e element) attribute(name string) string {
	for _, attribute := range e.Attributes {
		if attribute.Name.Local == name {
			return attribute.Value
		}
	}
	return ""
}

func (e *element) set(name, value string) {
	e.Attributes = slices.DeleteFunc(e.Attributes, func(a xml.Attr) bool { return a.Name.Local == name })
	e.Attributes = append(e.Attributes, xml.Attr{Name: xml.Name{Local: name}, Value: value})
}

// child returns the first of that name, which it adds if there is none.
func (e *element) child(name string) *element {
	at := slices.IndexFunc(e.Children, func(c element) bool { return c.XMLName.Local == name })
	if at < 0 {
		at, e.Children = len(e.Children), append(e.Children, element{XMLName: xml.Name{Local: name}})
	}
	return &e.Children[at]
}

// Insert implements power.Media. The path is one on libvirt's host.
func (d Domain) Insert(ctx context.Context, image string) error {
	if strings.Contains(image, "://") {
		return status.Wrong.Errorf("libvirt takes an image from a file on its host, not from a URL")
	}
	return d.change(ctx, image)
}

// Eject implements power.Media, even if the guest has locked the tray.
func (d Domain) Eject(ctx context.Context) error { return d.change(ctx, "") }

func (d Domain) change(ctx context.Context, image string) error {
	return d.do(ctx, func(c connection) error {
		drive, err := d.findDrive(c)
		if err != nil {
			return err
		}
		drive.Children = slices.DeleteFunc(drive.Children, func(c element) bool { return c.XMLName.Local == "source" || c.XMLName.Local == "backingStore" })
		drive.set("type", "file")
		drive.child("driver").set("type", "raw") // or QEMU would follow whatever the image's header names
		drive.child("target").set("tray", "closed")
		if image != "" {
			drive.child("source").set("file", image)
		}
		text, err := xml.Marshal(drive)
		if err != nil {
			return err
		}
		return c.DomainUpdateDeviceFlags(c.domain, string(text), libvirt.DomainDeviceModifyCurrent|libvirt.DomainDeviceModifyForce)
	})
}

func (d Domain) findDrive(c connection) (element, error) {
	var domain element
	text, err := c.DomainGetXMLDesc(c.domain, 0)
	if err == nil {
		err = xml.Unmarshal([]byte(text), &domain)
	}
	if err != nil {
		return element{}, err
	}
	for _, device := range domain.child("devices").Children {
		if device.attribute("device") == "cdrom" && (d.Drive == "" || d.Drive == device.child("target").attribute("dev")) {
			return device, nil
		}
	}
	return element{}, status.Wrong.Errorf("the domain has no such CD drive; give it one, and name its target by ?drive=sda if it has several")
}
