package redfish

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/power"
)

var (
	discs  = []string{"CD", "DVD"}
	sticks = []string{"USBStick"}
)

// Insert implements power.Media. The controller fetches the image, so that must be a URL.
func (r *System) Insert(ctx context.Context, image string) error {
	address, err := url.Parse(image)
	if err != nil || !strings.Contains(image, "://") {
		return status.Wrong.Errorf("a Redfish controller fetches an image itself; give %s a URL under images in the lab file", filepath.Base(image))
	}
	request := fields{"Image": image}
	// In the URL a password would be shown to all who read the drive, and repeated in errors.
	if password, has := address.User.Password(); has {
		request["UserName"], request["Password"] = address.User.Username(), password
		address.User = nil
		request["Image"] = address.String()
	}
	kinds := sticks
	if power.IsDisc(image) {
		kinds = discs
	}
	return r.do(ctx, func(s *service) {
		// Some controllers list drives that take no image from a URL, and say so only when they are given one.
		var first error
		for _, drive := range r.findDrives(s, r.drive, kinds) {
			s.err = nil
			fill(s, drive, maps.Clone(request), address.Scheme)
			if !s.declined() {
				r.filled = drive.Name
				return
			}
			first = cmp.Or(first, s.err)
		}
		s.err = cmp.Or(first, s.err)
	})
}

func fill(s *service, drive resource, request fields, scheme string) {
	if eject(s, drive) {
		drive = s.get(drive.path) // its ETag has changed
	}
	if target := drive.Actions.Insert.Target; target != "" {
		insert(s, target, request, scheme)
		return
	}
	request["Inserted"] = true
	s.change(http.MethodPatch, drive.path, drive.etag, request)
}

// insert adds an optional parameter only when it is missed, as other controllers refuse each.
func insert(s *service, target string, request fields, scheme string) {
	optional := map[string]string{"TransferProtocolType": strings.Replace(strings.ToUpper(scheme), "SMB", "CIFS", 1), "TransferMethod": "Stream"}
	for again := s.err == nil; again; {
		s.change(http.MethodPost, target, "", request)
		again = false
		for name, value := range optional {
			if request[name] == nil && s.missed(name) {
				request[name], again = value, true
			}
		}
	}
}

// Eject implements power.Media, for the drive last filled or else the first for discs that has an image.
func (r *System) Eject(ctx context.Context) error {
	return r.do(ctx, func(s *service) {
		for _, drive := range r.findDrives(s, cmp.Or(r.drive, r.filled), discs) {
			if eject(s, drive) {
				return
			}
		}
	})
}

func eject(s *service, drive resource) (wasFull bool) {
	switch {
	case !drive.Inserted && drive.Image == "":
		return false
	case drive.Actions.Eject.Target != "":
		s.change(http.MethodPost, drive.Actions.Eject.Target, "", fields{})
	default:
		s.change(http.MethodPatch, drive.path, drive.etag, fields{"Image": nil, "Inserted": false})
	}
	return true
}

// findDrives returns the drive of that name or, without one, those that take a kind of medium. After a failure it returns none.
func (r *System) findDrives(s *service, name string, kinds []string) []resource {
	var seen []string
	var active, passive []resource
	for _, member := range r.drives(s) {
		drive := s.get(member.ID)
		takes := slices.ContainsFunc(kinds, func(kind string) bool { return slices.Contains(drive.MediaTypes, kind) })
		switch {
		case s.err != nil:
			return nil
		case name != "" && drive.Name == name:
			return []resource{drive}
		case name == "" && takes && drive.Actions.Insert.Target != "":
			active = append(active, drive)
		case name == "" && takes:
			passive = append(passive, drive)
		}
		seen = append(seen, drive.Name)
	}
	if active != nil {
		return active
	}
	// On an older controller no drive has actions. On OpenBMC those without are for its web page.
	if passive == nil {
		s.fail(fmt.Errorf("%w: it has no virtual drive for %s; ?drive= takes one of %q", power.ErrUnsupported, cmp.Or(name, kinds[0]), seen))
	}
	return passive
}

// drives are under the system or, on older controllers, under its manager.
func (r *System) drives(s *service) []link {
	owner := s.get(r.path)
	managers := owner.Links.ManagedBy
	if owner.VirtualMedia.ID == "" && managers == nil {
		managers = s.get(root + "/Managers").Members
	}
	for ; owner.VirtualMedia.ID == ""; managers = managers[1:] {
		if len(managers) == 0 {
			return nil
		}
		owner = s.get(managers[0].ID)
	}
	return s.get(owner.VirtualMedia.ID).Members
}
