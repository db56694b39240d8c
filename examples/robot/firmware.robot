*** Settings ***
Documentation    For a machine that is starting OVMF: robot -v URL:vnc://127.0.0.1:5901 firmware.robot
Library          lootrig.robot.Lootrig    url=${URL}    server=${SERVER}    on=${ON}    timeout=2 minutes

*** Variables ***
${URL}         ${None}
${SERVER}      ${None}
${ON}          ${None}
${TIME_OUT}    7

*** Test Cases ***
The boot time-out can be changed
    ${setup} =    Call    ScreenTextual
    ${front} =    Call    Words    Select Language    on=${setup}
    Tap Until     F2    ${front}
    Call          Select    Boot Maintenance Manager    on=${setup}
    Call          Set    Auto Boot Time-out    ${TIME_OUT}    on=${setup}
    Press Keys    F10
    ${asks} =     Call    Words    Save configuration changes?    on=${setup}
    Wait For      ${asks}
    Press Keys    Y
    Wait Until Gone    ${asks}
    Press Keys    Esc
    Wait For      ${front}
