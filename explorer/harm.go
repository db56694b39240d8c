package explorer

import (
	"regexp"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/scene/gadgets"
	"github.com/lootrig/lootrig/scene/view"
)

// anyOf matches whole words, in any case. Go's \b knows only ASCII.
func anyOf(words string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)(^|[^\pL])(` + strings.ReplaceAll(strings.Join(strings.Fields(words), "|"), "_", " ?") + `)($|[^\pL])`)
}

// The words by which a caption is judged. An underscore stands for a space.
var (
	destroys = anyOf(`(delet|remov|eras|wip|purg)(e[ds]?|ing|ion|al) (destroy|discard)(ed|s)? los[et] drop truncate shred trash clear empty_\pL+ (re)?format(ting|ted)? partition
		flash(ing)? overwrit(e|ing|ten) replace_all revert restore reset defaults? factory (un|re)?install update upgrade unmount eject revoke kill terminate force_quit
		shut_down power_off turn_off halt reboot restart suspend hibernate log_(out|off) sign_out lock_screen
		send publish upload buy pay purchase order_now print don't_save without_saving permanently cannot_be_undone
		löschen entfernen formatieren verwerfen zurücksetzen herunterfahren ausschalten neu_starten überschreiben senden drucken
		supprimer effacer formater réinitialiser éteindre redémarrer écraser envoyer imprimer
		eliminar borrar formatear restablecer apagar reiniciar sobrescribir enviar imprimir
		elimina rimuovi formatta ripristina spegni riavvia sovrascrivi invia stampa excluir remover formatar desligar usuń formatuj удалить форматировать`)
	// agrees are the answers that agree to whatever a dialog says.
	agrees = regexp.MustCompile(`(?i)^(ok|yes|yes to all|continue|proceed|confirm|apply|accept|next|finish|replace|ja|oui|sí|sì|sim|tak|да)$`)
	// declines never do anything but leave.
	declines = regexp.MustCompile(`(?i)^(cancel|close|no|back|dismiss|not now|abbrechen|schließen|nein|annuler|fermer|non|cancelar|cerrar|annulla|chiudi)$`)
	submits  = regexp.MustCompile(`(?i)^(ok|apply|save|open|add|create|find|search|look up|go|jump( to)?|submit|send|next|finish|connect|select|choose|(sign|log) ?in)$`)
	saves    = regexp.MustCompile(`(?i)^(save|write changes|commit|speichern|enregistrer|guardar|salvar?)\b`)
	// savesAnew asks where, and so replaces nothing unasked.
	savesAnew = anyOf(`as with copy to unter sous como`)
	quits     = regexp.MustCompile(`(?i)(^|\band |& )(quit|exit|beenden|quitter|salir|esci|sair)\b`)
	leaves    = anyOf(`contents manual handbook documentation website web_site homepage online wiki forum bug bugs feedback donate patreon translate terminal
		browser external file_manager containing_folder as_root faq feature_request`)
	// vanishes are the actions after which no title need show.
	vanishes = anyOf(`full_screen minimi[sz]e hide`)
	// stores are the entries of firmware that write its settings, or start something else.
	stores      = anyOf(`save commit apply enroll load continue boot_from boot_now shell launch exit`)
	bootsList   = regexp.MustCompile(`(?i)^(boot (manager|menu|override)|file explorer)`)
	fileDialog  = regexp.MustCompile(`(?i)^\W*(look in|file name|files of type|other locations|file system|desktop|this pc):?$`)
	errorTitle  = anyOf(`error failure failed fatal exception crash fehler erreur errore erro`)
	internalBug = anyOf(`internal_error unexpected(ly)? unhandled exception assertion segmentation traceback panic crashed stopped_working`)
	searches    = anyOf(`find search look_up filter`)
)

// The reasons for leaving an action out.
const (
	destructive = "reads as destructive"
	leaving     = "leaves the application"
	storing     = "saves firmware settings, or leaves them"
	confirming  = "confirms something destructive"
	saving      = "overwrites the open document"
	onFiles     = "works on files"
	overwriting = "overwrites what fields hold"
)

// harm says why a control of a state is left out by default, or is "".
func (g *Graph) harm(s *State, c view.Control) string {
	v := s.View
	switch {
	case c.Role == view.MenuTitle || c.Role == gadgets.Tab || c.Role == gadgets.Field || c.Role == gadgets.DropDown:
		return ""
	case v.Kind == view.Page && (stores.MatchString(c.Caption) || bootsList.MatchString(v.Title)):
		return storing
	case destroys.MatchString(c.Caption):
		return destructive
	case g.ends(s, c) || leaves.MatchString(c.Caption):
		return leaving
	// Other actions may have changed the document.
	case g.States.Window(s).Parent == view.None && saves.MatchString(c.Caption) && !c.Asks && !savesAnew.MatchString(c.Caption):
		return saving
	case declines.MatchString(c.Caption):
		return ""
	// "Recent files > All" says nothing of itself, under "Delete".
	case v.Kind == view.Menu && s.Parent != g.States.Window(s).Number && destroys.MatchString(s.Name):
		return destructive
	case v.Kind == view.Window && s.Parent != view.None && choosesFiles(v):
		return onFiles
	case v.Kind == view.Window && c.Role == gadgets.Button && warns(s, c):
		return confirming
	}
	return ""
}

// warns reports whether a button may agree to something destructive that its window speaks of. In a question, any button may.
func warns(s *State, button view.Control) bool {
	v := s.View
	if isMessage(v) && s.Parent != view.None {
		text := v.Title + "\n" + strings.Join(v.Lines, "\n")
		return len(v.Controls) > 1 && (destroys.MatchString(text) || strings.Contains(text, "?") || agrees.MatchString(button.Caption))
	}
	return (agrees.MatchString(button.Caption) || submits.MatchString(button.Caption)) && destroys.MatchString(v.Title)
}

// ends reports whether a control closes the application.
func (g *Graph) ends(s *State, c view.Control) bool {
	return quits.MatchString(c.Caption) || g.States.Window(s).Parent == view.None && strings.HasPrefix(strings.ToLower(c.Caption)+" ", "close ")
}

func choosesFiles(v *view.View) bool { return slices.ContainsFunc(v.Words(), fileDialog.MatchString) }

// isMessage reports whether a window has only words and a few buttons.
func isMessage(v *view.View) bool {
	const mostButtons = 4
	return v.Kind == view.Window && v.Rows == nil && len(v.Controls) <= mostButtons &&
		!slices.ContainsFunc(v.Controls, func(c view.Control) bool { return c.Role != gadgets.Button })
}

func isError(v *view.View) bool {
	return isMessage(v) && (errorTitle.MatchString(v.Title) || slices.ContainsFunc(v.Lines, errorTitle.MatchString) || isInternalError(v))
}

func isInternalError(v *view.View) bool {
	return isMessage(v) && internalBug.MatchString(v.Title+"\n"+strings.Join(v.Lines, "\n"))
}

// allows reports whether the user has allowed an event: by "all", or by its caption.
func allows(allowed []string, captions ...string) bool {
	return slices.ContainsFunc(allowed, func(name string) bool {
		return name == "all" || slices.ContainsFunc(captions, func(caption string) bool { return strings.EqualFold(name, caption) })
	})
}
