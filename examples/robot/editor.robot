*** Settings ***
Documentation    For a desktop that shows a new Mousepad window: robot -v URL:vnc://127.0.0.1:5902 editor.robot
Library          lootrig.robot.Lootrig    url=${URL}    server=${SERVER}    on=${ON}    timeout=2 minutes

*** Variables ***
${URL}       ${None}
${SERVER}    ${None}
${ON}        ${None}

*** Test Cases ***
A note is saved
    Wait For           Document
    Type Text          Dear Ada, "); Fail("no code\n
    Press Keys         Ctrl+S
    Wait For           Save As
    Press Keys         Ctrl+A
    Type Text          note.txt
    Click Button       Save
    Wait Until Gone    Save As
