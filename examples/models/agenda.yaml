# yaml-language-server: $schema=../../docs/schemas/model.schema.json
# The simulator's address book. Each case ends in main, with the book as it found it.
#
#   loot model generate agenda.yaml --strategy edges --max-length 12 --save agenda.loot
#   loot run agenda.loot --node pc=sim://agenda
name: Agenda
start: main
finish: main
setup: Power.Reset()
errors: Pattern("title/error")

variables:
  selected: false
  added: byron

inputs:
  name: {table: contacts.csv, column: Name, invalid: Mark}
  surname: {table: contacts.csv, column: Surname, invalid: Nobody}
  phone: {table: contacts.csv, column: Phone}
  age: {default: 36, invalid: [old, -1]}
  password: {valid: open sesame, invalid: open barley}

declarations: |
  procedure Choose(item: String) { Mouse.Click(Pattern("menu/" + item)) }

  procedure SelectFirst() {
      Mouse.Click(Screen.Wait(Pattern("status/24")).Point - Point(0, 60))
      Keyboard.Press("Home")
  }

  procedure ToggleAges() {
      Mouse.Click(Pattern("show-ages"))
      Keyboard.Press("Enter")
      Screen.Wait(Pattern("title/main"))
      SelectFirst()
      Screen.Wait(Pattern("card/alice"))
  }

states:
  main: {window: book, shows: Pattern("title/main"), check: Screen.Wait(Pattern("status/24"))}
  file menu: {window: book, shows: Pattern("menu/quit")}
  edit menu: {window: book, shows: Pattern("menu/new")}
  view menu: {window: book, shows: Pattern("menu/sort")}
  sort menu: {window: book, shows: Pattern("menu/by-surname")}
  tools menu: {window: book, shows: Pattern("menu/options")}
  help menu: {window: book, shows: Pattern("menu/about")}
  work book: {window: book, shows: Pattern("title/main"), check: Screen.Wait(Pattern("status/work"))}
  by surname: {window: book, shows: Pattern("title/main")}
  no ages: {window: book, shows: Pattern("title/main")}
  notified: {window: book, shows: Pattern("title/main")}
  one more:
    window: book
    shows: Pattern("title/main")
    check:
      - Screen.Wait(Pattern("status/25"))
      - Screen.Wait(Pattern("card/" + added))
      - Screen.Wait(Pattern("card/phone"))
  desktop: {window: desktop, check: Screen.WaitGone(Pattern("title/main"))}
  choose book: {window: choose book, shows: Pattern("title/open")}
  new contact: {window: new contact, shows: Pattern("title/new")}
  view contact: {window: edit contact, shows: Pattern("title/edit")}
  edit contact: {window: edit contact, shows: Pattern("title/edit")}
  confirm: {window: confirm, shows: Pattern("title/confirm")}
  search: {window: search, shows: Pattern("title/search")}
  found: {window: found, shows: Pattern("title/found")}
  not found: {window: not found, shows: Pattern("title/not-found")}
  compose: {window: compose, shows: Pattern("title/send")}
  inbox: {window: inbox, shows: Pattern("title/inbox")}
  sign in: {window: sign in, shows: Pattern("title/sign-in")}
  options: {window: options, shows: Pattern("title/options")}
  about: {window: about, shows: Pattern("title/about")}
  refused: {window: error, shows: Pattern("title/error"), error: true}

transitions:
  - {from: main, event: File, to: file menu, class: menu-open, do: Choose("file")}
  - {from: main, event: Edit, to: edit menu, class: menu-open, do: Choose("edit")}
  - {from: main, event: View, to: view menu, class: menu-open, do: Choose("view")}
  - {from: main, event: Tools, to: tools menu, class: menu-open, do: Choose("tools")}
  - {from: main, event: Help, to: help menu, class: menu-open, do: Choose("help")}
  - {from: view menu, event: Sort by, to: sort menu, class: menu-open, do: Choose("sort")}

  - {from: file menu, event: Open, to: choose book, do: Choose("open")}
  - {from: file menu, event: Quit, to: desktop, class: termination, do: Choose("quit")}
  - {from: edit menu, event: New contact, to: new contact, do: Choose("new")}
  - {from: edit menu, event: Modify contact, to: view contact, guard: selected, do: Choose("modify")}
  - {from: view menu, event: Find contact, to: search, do: Choose("find")}
  - {from: tools menu, event: Write message, to: compose, do: Choose("send")}
  - {from: tools menu, event: Read messages, to: inbox, class: unrestricted-focus, do: Choose("inbox")}
  - {from: tools menu, event: Sign in, to: sign in, do: Choose("sign-in")}
  - {from: tools menu, event: Options, to: options, do: Choose("options")}
  - {from: help menu, event: About, to: about, do: Choose("about")}

  - from: [choose book, view contact, found, not found, compose, sign in, options, about]
    event: Close
    to: main
    do: Keyboard.Press("Esc")
  - {from: inbox, event: OK, to: main, do: Keyboard.Press("Enter")}
  - from: refused
    event: Give up
    to: main
    do: Keyboard.Press("Esc"); Screen.WaitGone(Pattern("title/error")); Keyboard.Press("Esc")
  - from: desktop
    event: Start
    to: main
    class: unrestricted-focus
    action: selected = false
    do: Mouse.DoubleClick(Pattern("icon"))

  - from: choose book
    event: Open Work
    to: work book
    class: system-interaction
    do: Keyboard.Type("Work\n")
    requirements: books
  - from: work book
    event: Open MyAgenda
    to: main
    action: selected = false
    do: Keyboard.Press("Ctrl+O"); Screen.Wait(Pattern("title/open")); Keyboard.Type("MyAgenda\n")

  - from: new contact
    event: Type and cancel
    to: main
    do: Keyboard.Type("Ada"); Keyboard.Press("Esc")
  - from: new contact
    event: Save without a name
    to: refused
    class: system-interaction
    do: Keyboard.Press("Enter")
    requirements: validation
  - from: new contact
    event: Save a bad age
    to: refused
    class: system-interaction
    takes: {age: invalid}
    do: Keyboard.Type("Ada\t\t\t" + age + "\n")
    requirements: validation
  - from: new contact
    event: Save
    to: one more
    class: system-interaction
    takes: {age: default}
    action: added = "byron"
    do: Keyboard.Type("Ada\tByron\t555-0199\t" + age + "\n")
    requirements: adding
  - {from: one more, event: Modify, to: edit contact, guard: added == "byron", do: Keyboard.Press("Ctrl+E")}
  - from: edit contact
    event: Rename
    to: one more
    class: system-interaction
    action: added = "lovelace"
    do: Keyboard.Press("Tab"); Keyboard.Press("Ctrl+A"); Keyboard.Type("Lovelace\n")
    requirements: editing
  - {from: one more, event: Delete, to: confirm, do: Keyboard.Press("Delete")}
  - {from: confirm, event: "No", to: one more, do: Mouse.Click(Pattern("no"))}
  - from: confirm
    event: "Yes"
    to: main
    class: system-interaction
    action: selected = true
    do: Keyboard.Press("Enter")
    expect: SelectFirst(); Screen.Wait(Pattern("card/alice"))
    requirements: deleting

  - {from: search, event: Cancel, to: main, do: Mouse.Click(Pattern("cancel"))}
  - from: search
    event: Find somebody
    to: found
    class: system-interaction
    takes: {name: valid, surname: valid, phone: valid}
    action: selected = true
    do: Keyboard.Type(name + "\t" + surname + "\n")
    expect: Screen.Wait(Pattern("found/" + phone))
    requirements: searching
  - from: search
    event: Find nobody
    to: not found
    class: system-interaction
    takes: {name: invalid, surname: invalid}
    do: Keyboard.Type(name + "\t" + surname + "\n")
    requirements: searching

  - from: sort menu
    event: Last name
    to: by surname
    do: Choose("by-surname")
    expect: SelectFirst(); Screen.Wait(Pattern("card/samuel"))
    requirements: sorting
  - from: by surname
    event: Sort by first name
    to: main
    action: selected = true
    do: Choose("view"); Choose("sort"); Choose("by-name")
    expect: SelectFirst(); Screen.Wait(Pattern("card/alice"))

  - from: options
    event: Hide ages
    to: no ages
    class: system-interaction
    do: ToggleAges()
    expect: Screen.WaitGone(Pattern("row-with-age"))
    requirements: options
  - from: no ages
    event: Show ages
    to: main
    action: selected = true
    do: Keyboard.Press("Ctrl+P"); ToggleAges()
    expect: Screen.Wait(Pattern("row-with-age"))

  - from: compose
    event: Send
    to: notified
    class: system-interaction
    do: |
      sent := Keyboard.Type(Node.Name + "\tLunch at noon?\n")
      Within 2s from sent do Screen.Wait(Pattern("message")) endwithin
    requirements: messages
  - {from: notified, event: Read, to: inbox, class: unrestricted-focus, do: Keyboard.Press("Ctrl+I")}

  - from: sign in
    event: Right password
    to: main
    class: system-interaction
    takes: {password: valid}
    do: Keyboard.Type("ada\t" + password + "\n")
    requirements: accounts
  - from: sign in
    event: Wrong password
    to: refused
    class: system-interaction
    takes: {password: invalid}
    do: Keyboard.Type("ada\t" + password + "\n")
    requirements: accounts
