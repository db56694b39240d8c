package hid

// characterKeys are the positions whose symbols depend on the layout, in the
// order in which the layouts list them.
var characterKeys = []Key{
	KeyGrave, Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9, Key0, KeyMinus, KeyEqual,
	KeyQ, KeyW, KeyE, KeyR, KeyT, KeyY, KeyU, KeyI, KeyO, KeyP, KeyLeftBracket, KeyRightBracket,
	KeyA, KeyS, KeyD, KeyF, KeyG, KeyH, KeyJ, KeyK, KeyL, KeySemicolon, KeyQuote, KeyBackslash,
	KeyIntlBackslash, KeyZ, KeyX, KeyC, KeyV, KeyB, KeyN, KeyM, KeyComma, KeyPeriod, KeySlash,
	KeyIntlRo, KeyIntlYen,
}

// In a layout, each word is one key: plain, Shift, AltGr and Shift+AltGr.
// noSymbol is a level that is not used, and the keys of accents are dead keys.
const noSymbol = '∅'

// accent is what a dead key does.
type accent struct {
	spacing   rune // its legend
	combining rune
	alone     rune   // what it types before a space
	letters   string // the letters that take it on both Linux and Windows
}

var accents = map[rune]accent{
	'ˆ': {'^', '\u0302', '^', "aeiouAEIOU"},
	'ˊ': {'´', '\u0301', '\'', "aeiouyAEIOUY"},
	'ˋ': {'`', '\u0300', '`', "aeiouAEIOU"},
	'¨': {'¨', '\u0308', '"', "aeiouyAEIOU"},
	'˜': {'~', '\u0303', '~', "anoANO"},
	'ˇ': {'ˇ', '\u030C', 'ˇ', "cdenrstzCDENRSTZ"},
	'˚': {'°', '\u030A', '°', "uU"},
}

var layouts = []*Layout{
	newLayout("us", "`~"+` 1! 2@ 3# 4$ 5% 6^ 7& 8* 9( 0) -_ =+
		qQ wW eE rR tT yY uU iI oO pP [{ ]}
		aA sS dD fF gG hH jJ kK lL ;: '" \|
		∅ zZ xX cC vV bB nN mM ,< .> /?`),
	newLayout("gb", "`¬"+` 1! 2" 3£ 4$€ 5% 6^ 7& 8* 9( 0) -_ =+
		qQ wW eE rR tT yY uU iI oO pP [{ ]}
		aA sS dD fF gG hH jJ kK lL ;: '@ #~
		\| zZ xX cC vV bB nN mM ,< .> /?`),
	newLayout("de", `ˆ° 1! 2"² 3§³ 4$ 5% 6& 7/{ 8([ 9)] 0=} ß?\ ˊˋ
		qQ@ wW eE€ rR tT zZ uU iI oO pP üÜ +*~
		aA sS dD fF gG hH jJ kK lL öÖ äÄ #'
		<>| yY xX cC vV bB nN mMµ ,; .: -_`),
	newLayout("fr", `² &1 é2~ "3# '4{ (5[ -6| `+"è7`"+` _8\ ç9^ à0@ )°] =+}
		aA zZ eE€ rR tT yY uU iI oO pP ˆ¨ $£¤
		qQ sS dD fF gG hH jJ kK lL mM ù% *µ
		<> wW xX cC vV bB nN ,? ;. :/ !§`),
	newLayout("it", `\| 1! 2" 3£ 4$ 5% 6& 7/ 8( 9) 0= `+"'?`"+` ì^~
		qQ wW eE€ rR tT yY uU iI oO pP èé[{ +*]}
		aA sS dD fF gG hH jJ kK lL òç@ à°# ù§ˋ
		<> zZ xX cC vV bB nN mM ,; .: -_`),
	newLayout("es", `ºª\ 1!| 2"@ 3·# 4$~ 5% 6&¬ 7/ 8( 9) 0= '? ¡¿
		qQ wW eE€ rR tT yY uU iI oO pP ˋˆ[ +*]
		aA sS dD fF gG hH jJ kK lL ñÑ ˊ¨{ çÇ}
		<> zZ xX cC vV bB nN mM ,; .: -_`),
	newLayout("se", `§½ 1! 2"@ 3#£ 4¤$ 5% 6& 7/{ 8([ 9)] 0=} +?\ ˊˋ
		qQ wW eE€ rR tT yY uU iI oO pP åÅ ¨ˆ˜
		aA sS dD fF gG hH jJ kK lL öÖ äÄ '*
		<>| zZ xX cC vV bB nN mMµ ,; .: -_`),
	newLayout("fi", `§½ 1! 2"@ 3#£ 4¤$ 5% 6& 7/{ 8([ 9)] 0=} +?\ ˊˋ
		qQ wW eE€ rR tT yY uU iI oO pP åÅ ¨ˆ˜
		aA sS dD fF gG hH jJ kK lL öÖ äÄ '*ˇ
		<>| zZ xX cC vV bB nN mMµ ,; .: -_`),
	newLayout("no", `|§ 1! 2"@ 3#£ 4¤$ 5% 6& 7/{ 8([ 9)] 0=} +? \ˋˊ
		qQ wW eE€ rR tT yY uU iI oO pP åÅ ¨ˆ˜
		aA sS dD fF gG hH jJ kK lL øØ æÆ '*
		<> zZ xX cC vV bB nN mMµ ,; .: -_`),
	newLayout("dk", `½§ 1! 2"@ 3#£ 4¤$ 5% 6& 7/{ 8([ 9)] 0=} +? ˊˋ|
		qQ wW eE€ rR tT yY uU iI oO pP åÅ ¨ˆ˜
		aA sS dD fF gG hH jJ kK lL æÆ øØ '*
		<>\ zZ xX cC vV bB nN mMµ ,; .: -_`),
	newLayout("ch", `§° 1+ 2"@ 3*# 4ç 5% 6&¬ 7/| 8(¢ 9) 0= '?ˊ ˆˋ˜
		qQ wW eE€ rR tT zZ uU iI oO pP üè[ ¨!]
		aA sS dD fF gG hH jJ kK lL öé äà{ $£}
		<>\ yY xX cC vV bB nN mM ,; .: -_`),
	newLayout("ch(fr)", `§° 1+ 2"@ 3*# 4ç 5% 6&¬ 7/| 8(¢ 9) 0= '?ˊ ˆˋ˜
		qQ wW eE€ rR tT zZ uU iI oO pP èü[ ¨!]
		aA sS dD fF gG hH jJ kK lL éö àä{ $£}
		<>\ yY xX cC vV bB nN mM ,; .: -_`),
	newLayout("be", `²³ &1| é2@ "3# '4 (5 §6^ è7 !8 ç9{ à0} )° -_
		aA zZ eE€ rR tT yY uU iI oO pP ˆ¨[ $*]
		qQ sS dD fF gG hH jJ kK lL mM ù%ˊ µ£ˋ
		<>\ wW xX cC vV bB nN ,? ;. :/ =+˜`),
	newLayout("pt", `\| 1! 2"@ 3#£ 4$§ 5% 6& 7/{ 8([ 9)] 0=} '? «»
		qQ wW eE€ rR tT yY uU iI oO pP +*¨ ˊˋ
		aA sS dD fF gG hH jJ kK lL çÇ ºª ˜ˆ
		<> zZ xX cC vV bB nN mM ,; .: -_`),
	newLayout("br", `'" 1!¹ 2@² 3#³ 4$£ 5%¢ 6¨¬ 7& 8* 9( 0) -_ =+§
		qQ/ wW? eE° rR tT yY uU iI oO pP ˊˋ [{ª
		aA sS dD fF gG hH jJ kK lL çÇ ˜ˆ ]}º
		\| zZ xX cC vV bB nN mM ,< .> ;:
		/?`),
	newLayout("pl", ``+"`"+`~ 1! 2@ 3# 4$ 5%€ 6^ 7& 8* 9( 0) -_ =+
		qQ wW eEęĘ rR tT yY uU iI oOóÓ pP [{ ]}
		aAąĄ sSśŚ dD fF gG hH jJ kK lLłŁ ;: '" \|
		∅ zZżŻ xXźŹ cCćĆ vV bB nNńŃ mM ,< .> /?`),
	newLayout("cz", `;˚`+"`"+` +1 ě2 š3 č4 ř5 ž6 ý7 á8 í9 é0 =% ˊˇ
		qQ\ wW| eE€ rR tT zZ uU iI oO pP ú/ )(
		aA~ sS dD fF[ gG] hH jJ kK lL ů"$ §! ¨'
		∅ yY xX# cC& vV@ bB{ nN} mM^ ,?< .:> -_*`),
	newLayout("ru", `ёЁ 1! 2" 3№ 4; 5% 6: 7? 8* 9( 0) -_ =+
		йЙ цЦ уУ кК еЕ нН гГ шШ щЩ зЗ хХ ъЪ
		фФ ыЫ вВ аА пП рР оО лЛ дД жЖ эЭ \/
		∅ яЯ чЧ сС мМ иИ тТ ьЬ бБ юЮ .,`),
	newLayout("jp", `∅ 1! 2" 3# 4$ 5% 6& 7' 8( 9) 0 -= ^~
		qQ wW eE rR tT yY uU iI oO pP @`+"`"+` [{
		aA sS dD fF gG hH jJ kK lL ;+ :* ]}
		∅ zZ xX cC vV bB nN mM ,< .> /?
		\_ ∅|`),
}
