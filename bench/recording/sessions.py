"""What a person does in each application, in pixels of the first look."""

from desk import RIGHT, Person

PASSWORD = "k7Qw-zebra"


def keepass(p: Person) -> None:
    p.type(PASSWORD + "\n", 3)
    p.click(178, 80)  # the Add icon
    p.type("Forum")
    p.click(700, 198)  # Username
    p.type("gardener")
    p.click(800, 277)  # URL
    p.type("forum.example")
    p.click(600, 520)  # Notes
    p.type("Joined in spring")
    p.click(1085, 779, wait=2.5)  # OK
    p.click(900, 220, RIGHT)  # the empty part of a row
    p.click(1000, 392)  # Edit Entry
    p.click(900, 161)  # after the title
    p.type(" card")
    p.click(990, 776, wait=2.5)
    p.drag(510, 250, 95, 162)  # an entry into a group
    p.click(155, 36)  # Groups
    p.move(158, 62)
    p.click(215, 62)  # New Group
    p.type("Hobbies\n", 2.5)
    p.click(250, 162)  # the empty part of a group's row
    p.click(541, 77)  # the Settings icon
    p.scroll(900, 380, -15)
    p.click(1200, 776)  # Cancel
    p.click(505, 160)
    p.click(217, 77)  # the Edit icon
    p.click(700, 520)
    p.type("Closed in May")
    p.click(990, 776, wait=2.5)


def editor(p: Person) -> None:
    p.click(400, 178)  # after a line
    p.type(" and ham")
    p.click(1077, 52)  # the View icon
    p.click(1090, 159)  # Right Margin
    p.click(1117, 52)  # the menu icon
    p.click(1075, 381)  # Find/Replace
    p.type("garlic")
    p.click(1130, 99)  # the Replace icon
    p.click(900, 143)
    p.type("onions")
    p.click(1172, 143)  # Replace All
    p.click(1213, 99)  # the Close icon
    p.click(72, 298, times=2)  # a word
    p.type("limes")
    p.drag(50, 378, 400, 378)  # the rest of a line
    p.click(70, 378, RIGHT)
    p.click(140, 403)  # Cut
    p.scroll(600, 500, -12)
    p.click(400, 700)
    p.type(" slowly\n")
    p.click(1117, 52)
    p.click(1090, 272, wait=2.5)  # Save


def calc(p: Person) -> None:
    p.click(330, 190)  # an empty cell
    p.type("Value\n")
    p.type("=B2*C2\n")
    p.click(100, 292)  # the empty part of a cell
    p.type("Grapes\n")
    p.drag(60, 190, 330, 190)
    p.click(378, 102)  # the Italic icon
    p.click(586, 102)  # the Centre icon
    p.click(80, 258, RIGHT)
    p.click(150, 402, wait=2.5)  # Delete
    p.click(620, 459)  # entire rows
    p.press("Enter")
    p.click(325, 31)  # Sheet
    p.click(400, 512, wait=2.5)  # Rename Sheet
    p.type("Autumn\n")
    p.scroll(600, 500, -4)
    p.click(165, 360)
    p.type("checked\n")
    p.scroll(600, 500, 6)
    p.click(68, 224)
    p.press("Delete")
    p.click(107, 63, wait=3)  # the Save icon


def shop(p: Person) -> None:
    p.click(300, 94)
    p.type("Mira Holt")
    p.click(380, 130)
    p.type("12 Mill Lane")
    p.click(350, 166)
    p.type("SPRING")
    p.click(330, 201)  # the drop-down
    p.click(300, 277)  # Saturday
    p.click(167, 234)  # a tick box
    p.click(240, 299)  # a circle's caption
    p.click(700, 207)  # the empty part of a row
    p.click(262, 53)  # the Add icon
    p.click(535, 150, times=2)
    p.scroll(530, 207, -2)
    p.click(530, 207)  # without moving
    p.click(258, 49)
    p.drag(540, 150, 700, 470)  # a row into the basket
    p.click(297, 51)  # the Sort icon
    p.click(720, 371, RIGHT)
    p.click(840, 388)  # Order two
    p.click(300, 360)
    p.type("Ring twice")
    p.click(400, 422)  # Place order
    p.click(565, 465)  # Confirm


def commander(p: Person) -> None:
    p.click(100, 141)
    p.press("F5")
    p.press("Enter")
    p.click(140, 51)  # File
    p.click(150, 339)  # Mkdir
    p.type("drafts\n")
    p.click(220, 195)  # the empty part of a row
    p.press("F6")
    p.type("drafts/\n")
    p.scroll(200, 350, -1)
    p.click(90, 213)
    p.press("F8")
    p.press("Enter")
    p.click(80, 141, RIGHT)  # marks a file
    p.click(80, 177, RIGHT)
    p.click(470, 645)  # Copy, in the key bar
    p.click(403, 393)  # OK
    p.click(75, 123, times=2)  # into the folder
    p.press("Down")
    p.press("F6")
    p.type("final.txt\n")


def settings(p: Person) -> None:
    p.click(800, 197)  # after the text of a field
    p.type(" window")
    p.click(347, 300)  # a tick box
    p.click(700, 527)  # a drop-down
    p.click(650, 502)
    p.click(603, 567)  # the plus of a number
    p.click(555, 132)  # Appearance
    p.click(440, 232)  # a tick box's caption
    p.click(347, 465)
    p.click(490, 528, times=2)  # a number
    p.type("96\t")
    p.click(600, 374)  # Background
    p.click(600, 400)
    p.drag(665, 495, 940, 495)  # a slider, to its end
    p.click(742, 132)  # Compatibility
    p.scroll(800, 283, -1)  # over a drop-down
    p.click(850, 132)  # Advanced
    p.click(420, 571)
    p.click(780, 206, RIGHT)
    p.press("Esc")
    p.drag(700, 95, 560, 60)  # the window
    p.click(310, 97)  # Drop-down
    p.click(215, 97)  # General
    p.click(796, 762)  # Close


def files(p: Person) -> None:
    p.click(505, 285)
    p.click(505, 285, RIGHT)
    p.click(555, 526)
    p.type("postcard\n", 2.5)
    p.drag(667, 209, 341, 150)
    p.click(1054, 52)
    p.click(350, 352)
    p.press("Delete", 2.5)
    p.scroll(700, 500, -8)
    p.click(950, 52)
    p.click(890, 108)
    p.type("Paid\n", 2.5)
    p.click(990, 52)
    p.type("vouch", 3)
    p.click(350, 143)
    p.press("Delete", 2.5)
    p.click(990, 52)
    p.click(75, 213, wait=2.5)
    p.click(345, 190)
    p.click(28, 52, wait=2.5)


def database(p: Person) -> None:
    p.click(194, 100)
    p.click(70, 274, times=2)
    p.type("Carla Lind")
    p.click(1210, 298)
    p.click(150, 192)
    p.type("Porto", 2.5)
    p.click(70, 274, RIGHT)
    p.click(135, 356)
    p.click(166, 192)
    p.scroll(400, 500, -5)
    p.click(398, 100)
    p.click(300, 250)
    p.type("delete from members where fee = 41;")
    p.click(166, 136)
    p.click(355, 63)
    p.click(75, 100)
    p.click(120, 208, RIGHT)
    p.click(185, 197)
    p.click(70, 247, times=2)
    p.type("Boris Holm")
    p.click(1210, 298)
    p.click(355, 63, wait=2.5)


def writer(p: Person) -> None:
    p.click(300, 251, times=2)
    p.click(606, 102)
    p.click(1003, 102)
    p.click(600, 288)
    p.type(" to share")
    p.drag(285, 325, 322, 325)
    p.click(300, 325, RIGHT)
    p.click(345, 342)
    p.type("Bikes ")
    p.click(650, 343)
    p.type("\n")
    p.click(322, 31)
    p.click(370, 56, wait=2.5)
    p.click(617, 284)
    p.click(430, 548)
    p.click(862, 696, wait=2.5)
    p.type("Stall\tOwner\t")
    p.type("Cakes")
    p.scroll(700, 600, -4)
    p.scroll(700, 600, 6)
    p.click(107, 63, wait=3)


def wiki(p: Person) -> None:
    p.click(615, 115)
    p.click(400, 360)
    p.type(" Feed in May.")
    p.click(150, 220)
    p.type("flowers")
    p.click(278, 221)
    p.click(631, 116, wait=2.5)
    p.click(762, 182)
    p.type("Beans")
    p.click(400, 360)
    p.type("Sow after the frost")
    p.click(631, 116, wait=2.5)
    p.click(850, 220)
    p.type("Hedges")
    p.click(768, 300)
    p.click(598, 116)
    p.click(400, 360)
    p.type(" Mind the nests.")
    p.click(631, 116, wait=2.5)
    p.scroll(400, 600, -4)
    p.click(631, 448)
    p.scroll(400, 600, 8)


def nano(p: Person) -> None:
    p.click(400, 105)
    p.type(" twice")
    p.click(60, 159)
    p.click(468, 627)
    p.click(60, 231)
    p.click(472, 645)
    p.click(355, 645)
    p.type("garage\n")
    p.type("carport\n")
    p.click(207, 627)
    p.scroll(500, 400, -5)
    p.click(400, 519)
    p.type(" on Monday")
    p.click(355, 627)
    p.type("pantry\n")
    p.press("End")
    p.type(" shelves")
    p.press("Down")
    p.press("Ctrl+k")
    p.click(224, 627)
    p.press("Enter")


def geany(p: Person) -> None:
    p.press("Ctrl+Alt+p",3)
    p.click(383, 388)
    p.click(480, 272)
    p.click(300, 290)
    p.click(440, 247)
    p.click(629, 407)
    p.click(498, 195)
    p.click(560, 361)
    p.click(1007, 280)
    p.click(750, 442)
    p.click(550, 474)
    p.click(300, 334)
    p.click(480, 500)
    p.click(565, 576, times=2)
    p.type("15\t")
    p.click(300, 422)
    p.click(700, 430)
    p.type("Bakery")
    p.click(700, 374, RIGHT)
    p.press("Esc")
    p.drag(800, 158, 760, 118)
    p.click(950, 685, wait=2.5)


def gnumeric(p: Person) -> None:
    p.click(339, 245)  # an empty cell
    p.type("Rate\n")
    p.type("=C2/B2\n")
    p.drag(80, 245, 339, 245)
    p.click(125, 123)  # the Bold icon
    p.click(303, 123)  # the Centre icon
    p.click(90, 298, RIGHT)
    p.click(172, 465)  # Clear Contents
    p.click(85, 316, RIGHT)
    p.click(135, 357)  # Copy
    p.click(95, 370, RIGHT)
    p.click(145, 436)  # Paste
    p.press("Esc")
    p.scroll(600, 500, -3)
    p.click(177, 406)
    p.type("booked\n")
    p.scroll(600, 500, 5)
    p.click(85, 263)
    p.type("Porto\n")
    p.click(97, 87, wait=2.5)  # the Save icon


def manager(p: Person) -> None:
    p.click(292, 160, RIGHT)
    p.click(372, 327)  # Rename
    p.type("yearbook\n")
    p.drag(292, 163, 203, 163)  # a file into a folder
    p.click(340, 178)  # Copy here
    p.click(468, 160, RIGHT)
    p.click(538, 267)  # Copy
    p.click(203, 163, times=2)
    p.click(900, 400, RIGHT)
    p.click(972, 478)  # Paste
    p.click(135, 70)  # the Up icon
    p.click(333, 70)  # the List icon
    p.click(230, 230)
    p.press("Delete")
    p.click(230, 296)
    p.press("Ctrl+Shift+N")
    p.type("Drafts\n")
    p.click(230, 252)
    p.press("F2")
    p.type("legend\n")


def thunar(p: Person) -> None:
    p.click(700, 500, RIGHT)
    p.click(780, 517)  # Create Folder
    p.type("Unsorted\n")
    p.drag(420, 185, 224, 185)  # a file into a folder
    p.click(517, 185)
    p.press("F2")
    p.type("ledger\n")
    p.click(615, 185, RIGHT)
    p.click(660, 279)  # Cut
    p.click(322, 185, times=2)
    p.click(700, 500, RIGHT)
    p.click(750, 568)  # Paste
    p.click(97, 90)  # the Up icon
    p.click(104, 56)  # View
    p.click(145, 412)  # List View
    p.click(260, 290)
    p.press("F2")
    p.type("summary\n")
    p.click(260, 242)
    p.press("Shift+Delete")
    p.press("Enter")


def featherpad(p: Person) -> None:
    p.click(400, 169)  # after a line
    p.type(" twice")
    p.click(55, 229, times=2)  # a word
    p.type("goose")
    p.drag(5, 274, 300, 274)  # a line
    p.click(40, 274, RIGHT)
    p.click(108, 351)  # Cut
    p.click(400, 394)
    p.type(" and ")
    p.click(56, 34)  # Edit
    p.click(110, 184)  # Paste
    p.click(302, 68)  # the Replace icon
    p.type("raven")
    p.click(600, 757)
    p.type("rook")
    p.click(1238, 757)  # the Replace All icon
    p.click(1238, 685)  # the Close icon
    p.scroll(600, 400, -15)
    p.click(400, 600)
    p.type(" at dusk")
    p.click(96, 68, wait=2.5)  # the Save icon


def archiver(p: Person) -> None:
    p.click(260, 292, RIGHT)
    p.click(322, 536)
    p.type("rudder.txt\n", 2.5)
    p.click(260, 244, times=2)
    p.click(148, 92)
    p.click(260, 364)
    p.press("Delete")
    p.click(760, 502, wait=2.5)
    p.click(260, 412, RIGHT)
    p.click(308, 504)
    p.click(82, 222)
    p.click(260, 196, RIGHT)
    p.click(312, 338, wait=2.5)
    p.click(110, 92)
    p.click(260, 268)
    p.click(310, 92, wait=2.5)
    p.click(600, 484)
    p.click(527, 570)
    p.click(604, 711)
    p.click(260, 364, RIGHT)
    p.click(318, 583)
    p.click(760, 502, wait=2.5)


def poedit(p: Person) -> None:
    p.click(1249, 132)
    p.click(300, 720)
    p.type("Imbiss")
    p.click(200, 196)
    p.click(300, 720)
    p.type("Gleis")
    p.click(886, 677)
    p.click(200, 264, RIGHT)
    p.click(300, 280)
    p.click(200, 356)
    p.click(300, 720)
    p.type("Pass")
    p.click(1188, 796)
    p.type("Ask the agency")
    p.click(1036, 827)
    p.click(1235, 90)
    p.drag(600, 502, 600, 330)
    p.scroll(600, 230, -10)
    p.click(104, 56)
    p.click(160, 157)
    p.click(200, 172)
    p.click(300, 720)
    p.type("Rad")
    p.click(160, 90, wait=2.5)


def pluma(p: Person) -> None:
    p.click(400, 191)
    p.type(" early")
    p.click(70, 276, times=2)
    p.click(522, 90)
    p.click(400, 344)
    p.type(" and ")
    p.click(608, 90)
    p.drag(3, 412, 300, 412)
    p.click(40, 412, RIGHT)
    p.click(94, 504)
    p.click(708, 90)
    p.type("maple")
    p.click(660, 363)
    p.type("lime")
    p.click(413, 410)
    p.click(572, 614)
    p.click(452, 614)
    p.scroll(600, 500, -12)
    p.click(500, 720)
    p.type(" twice")
    p.click(1000, 825)
    p.click(1000, 791)
    p.click(242, 90, wait=2.5)


def qterminal(p: Person) -> None:
    p.click(18, 36)
    p.click(76, 186, wait=2.5)
    p.click(408, 337)
    p.click(922, 487)
    p.click(520, 553)
    p.click(740, 260)
    p.click(600, 309)
    p.scroll(393, 420, -15)
    p.click(922, 671)
    p.click(408, 411)
    p.click(322, 97)
    p.click(600, 123, times=2)
    p.type("2500")
    p.click(430, 259)
    p.click(750, 580)
    p.type("less")
    p.drag(860, 539, 585, 539)
    p.type("linux")
    p.click(750, 580, RIGHT)
    p.press("Esc")
    p.click(520, 343)
    p.click(756, 726, wait=2.5)


def impress(p: Person) -> None:
    p.click(340, 368, times=2)
    p.press("End")
    p.type(" today")
    p.click(700, 600)
    p.click(100, 300)
    p.click(110, 392, RIGHT)
    p.click(190, 535, wait=2.5)
    p.type("Canteen\n")
    p.click(400, 490)
    p.click(400, 490, times=2)
    p.press("End")
    p.type(" hot")
    p.click(700, 600)
    p.click(100, 484)
    p.click(266, 31)
    p.click(320, 81)
    p.click(100, 208)
    p.click(110, 484, RIGHT)
    p.click(175, 652)
    p.click(107, 63, wait=3)


def qt6ct(p: Person) -> None:
    p.click(424, 461)
    p.click(356, 461)
    p.click(595, 494)
    p.click(424, 461)
    p.click(632, 169)
    p.click(781, 202)
    p.drag(600, 241, 497, 241)
    p.type("1200")
    p.click(296, 304)
    p.click(640, 336)
    p.press("Down")
    p.press("Enter")
    p.scroll(640, 468, -1)
    p.click(380, 564)
    p.click(296, 595)
    p.click(640, 661, RIGHT)
    p.press("Esc")
    p.click(781, 666)
    p.click(640, 627)
    p.click(600, 547)
    p.click(962, 707, wait=2.5)
