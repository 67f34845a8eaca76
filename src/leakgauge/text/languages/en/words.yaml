stop_words: a an and as at by for from in into of on or the to with
everyday_words:
  ace aid am amazon amber angel apple april archer art ash august autumn baker ball banks bar barber bath bay beach
  bear bell berry best bill bird bishop black blue bob bond booth bright brook brooks brown buck bud buffalo burns
  bush butcher butler can candy cannon carol carpenter case cash castle chance chase cherry china chip church clay
  cliff coach cook cooper court crane cross crystal daisy dale dash date dawn day deal dean destiny do don dot drew
  duke early earl east faith farmer fields fisher flint flowers ford forest foster fox frank free french friend frost
  gap gates gay gene ginger glass glen go gold golden good grace grant gray green grey guy hall hardy harmony hazel he
  heath heather her hi hill him holly home honey hood hope house hunt hunter id iris is it ivy jack jade jay jean jet
  job joy judge june justice key king knight lake lamb lance lane law liberty light lily link little long love low
  lucky ma major man march mark marsh mason max may me melody mercy miles miller mills min mobile moon moss much my
  new next nice nick no noble normal north oh ok olive orange pa page park parks pat patience pearl penny pepper
  pierce polish pool pope poppy porter post potter power powers price prince queen rain ray read reading red reed rice
  rich river rivers rob robin rock rod rose ruby rush rusty sage sale sandy sharp shell shepherd short silver singer
  sky slack small smart snow so son song south split spring square star steel sterling still stone storm story street
  strong sue summer sun sunny sweet swift target teams temple tours turkey us van violet visa wade walker wall ward
  waters weeks wells west white who wild will willow winter wise wolf wood woods word you young zoom
empty_values:
  n/a na none null nil nan unknown undefined empty blank missing redacted hidden true false yes no tbd required
  optional invalid incorrect wrong expired string str int text pending same other not user username password token
  enabled disabled
organization_links: of, of the, &
dangling_words: of and the in at for
noun_markers: the an each every another
