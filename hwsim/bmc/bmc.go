// Package bmc simulates a server's Redfish controller in front of any power
// switch and drive: one system, and one virtual drive.
package bmc

import (
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/lootrig/lootrig/power"
)

// Options set up the controller.
type Options struct {
	User, Password string
	// Older is a controller of the early schemas: its drive is under the manager
	// and takes PATCH with an ETag, its reset types are in an ActionInfo, and a
	// reset is a task to be polled.
	Older bool
	// Awkward is a controller with vendors' habits: a reset is a task that names
	// itself in place of a monitor and runs when it is first read, PowerState
	// passes through PoweringOn and PoweringOff, and an image needs its TransferProtocolType.
	// Its first drive has no actions, its second refuses every image, and it is not ready for the first read or the first change after a change.
	Awkward bool
}

const (
	root       = "/redfish/v1"
	systemPath = root + "/Systems/1"
	resetPath  = systemPath + "/Actions/ComputerSystem.Reset"
	infoPath   = systemPath + "/ResetActionInfo"
	managePath = root + "/Managers/1"
	taskPath   = root + "/TaskService/TaskMonitors/1"
	bodyLimit  = 64 << 10
)

var resetTypes = map[string]power.Action{"On": power.On, "ForceOff": power.Off, "ForceRestart": power.Reset, "GracefulShutdown": power.Shutdown}

type fields = map[string]any

// body has the fields of every request.
type body struct {
	ResetType string
	Image     *string
	Protocol  string `json:"TransferProtocolType"`
}

type controller struct {
	Options
	outlet power.Switch
	media  power.Media
	drives string

	mu       sync.Mutex
	powered  bool
	image    *string
	revision int
	// task is the type of the reset that is still to be done, and changing counts the looks until the power settles.
	task     string
	changing int
	// unready has the methods that it will refuse once.
	unready map[string]bool
}

// New returns the controller's web service. The machine must be on; media may be nil.
func New(outlet power.Switch, media power.Media, options Options) http.Handler {
	c := &controller{Options: options, outlet: outlet, media: media, drives: systemPath + "/VirtualMedia", powered: true}
	if c.Older {
		c.drives = managePath + "/VirtualMedia"
	}
	return c
}

func (c *controller) drive() string { return c.drives + "/CD1" }
func (c *controller) etag() string  { return fmt.Sprintf(`"%d"`, c.revision) }

func (c *controller) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	code, reply := c.answer(w.Header(), r)
	w.Header().Set("Content-Type", "application/json")
	if w.WriteHeader(code); reply != nil {
		_ = json.NewEncoder(w).Encode(reply) // the client has gone
	}
}

func failure(code int, err error) (int, fields) {
	return code, fields{"error": fields{
		"code": "Base.1.0.GeneralError", "message": "See ExtendedInfo.",
		"@Message.ExtendedInfo": []fields{{"Message": err.Error()}},
	}}
}

func (c *controller) answer(header http.Header, r *http.Request) (int, fields) {
	r.URL.Path = strings.TrimSuffix(r.URL.Path, "/")
	user, password, _ := r.BasicAuth()
	if r.URL.Path != root && (user != c.User || subtle.ConstantTimeCompare([]byte(password), []byte(c.Password)) != 1) {
		return failure(http.StatusUnauthorized, errors.New("there is no valid session"))
	}
	if c.unready[r.Method] {
		delete(c.unready, r.Method)
		return failure(http.StatusInternalServerError, errors.New("SYS518: the controller is not ready"))
	}
	if c.Awkward && r.Method != http.MethodGet {
		c.unready = map[string]bool{http.MethodGet: true, http.MethodPost: true}
	}
	if c.Awkward && r.URL.Path == taskPath {
		return http.StatusOK, c.runTask(r)
	}
	if r.Method == http.MethodGet {
		resource := c.resources()[r.URL.Path]
		c.changing = max(c.changing-1, 0)
		if resource == nil {
			return failure(http.StatusNotFound, errors.New("the resource was not found"))
		}
		header.Set("ETag", c.etag())
		if c.Older && r.URL.Path == c.drive() {
			header.Set("Allow", "GET, PATCH")
		}
		resource["@odata.id"], resource["Name"] = r.URL.Path, path.Base(r.URL.Path)
		return http.StatusOK, resource
	}
	var request body
	if r.Header.Get("Content-Type") != "application/json" || json.NewDecoder(http.MaxBytesReader(nil, r.Body, bodyLimit)).Decode(&request) != nil {
		return failure(http.StatusBadRequest, errors.New("the request body is malformed"))
	}
	var err error
	switch route := r.Method + " " + r.URL.Path; {
	case route == "POST "+resetPath && c.Awkward:
		c.task = request.ResetType
		header.Set("Location", taskPath)
		return http.StatusAccepted, fields{"TaskState": "New"}
	case route == "POST "+resetPath:
		if err = c.reset(r, request.ResetType); err == nil && c.Older {
			header.Set("Location", taskPath)
			return http.StatusAccepted, nil
		}
	case c.media == nil:
		return failure(http.StatusNotFound, errors.New("the resource was not found"))
	case c.Older && route == "PATCH "+c.drive():
		if r.Header.Get("If-Match") != c.etag() {
			return failure(http.StatusPreconditionFailed, errors.New("the ETag does not match"))
		}
		err = c.load(r, request.Image)
	case !c.Older && route == "POST "+c.drive()+"/Actions/VirtualMedia.InsertMedia" && request.Image != nil:
		if c.Awkward && request.Protocol == "" {
			return failure(http.StatusBadRequest, errors.New("the action requires the parameter TransferProtocolType"))
		}
		err = c.load(r, request.Image)
	case !c.Older && route == "POST "+c.drive()+"/Actions/VirtualMedia.EjectMedia":
		err = c.load(r, nil)
	default:
		return failure(http.StatusMethodNotAllowed, errors.New("the operation is not allowed"))
	}
	if err != nil {
		return failure(http.StatusConflict, err)
	}
	c.revision++
	return http.StatusNoContent, nil
}

func (c *controller) runTask(r *http.Request) fields {
	kind := c.task
	if c.task = ""; kind == "" {
		return fields{"TaskState": "Completed", "TaskStatus": "OK"}
	}
	if err := c.reset(r, kind); err != nil {
		return fields{"TaskState": "Exception", "Messages": []fields{{"Message": err.Error()}}}
	}
	c.changing = 1
	return fields{"TaskState": "Running"}
}

// reset refuses what makes no sense in the present state, as many controllers do.
func (c *controller) reset(r *http.Request, kind string) error {
	action, known := resetTypes[kind]
	if !known || c.powered == (action == power.On) {
		return fmt.Errorf("the reset type %q is not allowed now", kind)
	}
	err := c.outlet.Power(r.Context(), action)
	if err == nil {
		c.powered = action == power.On || action == power.Reset
	}
	return err
}

func (c *controller) load(r *http.Request, image *string) (err error) {
	switch {
	case (image == nil) == (c.image == nil):
		return errors.New("the drive is in that state already")
	case image == nil:
		err = c.media.Eject(r.Context())
	default:
		err = c.media.Insert(r.Context(), *image)
	}
	if err == nil {
		c.image = image
	}
	return err
}

func link(path string) fields { return fields{"@odata.id": path} }

func collection(paths ...string) fields {
	members := make([]fields, len(paths))
	for i, path := range paths {
		members[i] = link(path)
	}
	return fields{"Members": members, "Members@odata.count": len(paths)}
}

func (c *controller) resources() map[string]fields {
	types := slices.Sorted(maps.Keys(resetTypes))
	reset := fields{"target": resetPath, "ResetType@Redfish.AllowableValues": types}
	system := fields{
		"Id": "1", "PowerState": map[bool]string{true: "On", false: "Off"}[c.powered],
		"Boot":    fields{"BootSourceOverrideEnabled": "Disabled"},
		"Actions": fields{"#ComputerSystem.Reset": reset}, "Links": fields{"ManagedBy": []fields{link(managePath)}},
	}
	if c.changing > 0 {
		system["PowerState"] = fmt.Sprint("Powering", system["PowerState"])
	}
	manager := fields{"Id": "1", "ManagerType": "BMC"}
	drive := fields{"Id": "CD1", "MediaTypes": []string{"CD", "DVD", "USBStick"}, "Image": c.image, "Inserted": c.image != nil, "WriteProtected": true}
	all := map[string]fields{
		root:               {"Id": "RootService", "RedfishVersion": "1.6.0", "Systems": link(root + "/Systems"), "Managers": link(root + "/Managers")},
		root + "/Systems":  collection(systemPath),
		root + "/Managers": collection(managePath),
		systemPath:         system,
		managePath:         manager,
	}
	owner := system
	if c.Older {
		owner, reset["@Redfish.ActionInfo"] = manager, infoPath
		delete(reset, "ResetType@Redfish.AllowableValues")
		all[infoPath] = fields{"Parameters": []fields{{"Name": "ResetType", "Required": true, "DataType": "String", "AllowableValues": types}}}
		all[taskPath] = fields{"TaskState": "Completed"}
	} else {
		drive["Actions"] = fields{
			"#VirtualMedia.InsertMedia": fields{"target": c.drive() + "/Actions/VirtualMedia.InsertMedia"},
			"#VirtualMedia.EjectMedia":  fields{"target": c.drive() + "/Actions/VirtualMedia.EjectMedia"},
		}
	}
	if c.media != nil {
		owner["VirtualMedia"], all[c.drives], all[c.drive()] = link(c.drives), collection(c.drive()), drive
	}
	if first, second := c.drives+"/Slot_0", c.drives+"/Slot_1"; c.media != nil && c.Awkward {
		all[c.drives], all[first] = collection(first, second, c.drive()), fields{"Id": "Slot_0", "MediaTypes": drive["MediaTypes"]}
		all[second] = fields{"Id": "Slot_1", "MediaTypes": drive["MediaTypes"], "Actions": fields{
			"#VirtualMedia.InsertMedia": fields{"target": second + "/Actions/VirtualMedia.InsertMedia"},
		}}
	}
	return all
}
