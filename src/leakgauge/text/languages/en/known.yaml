word_names:
  abbey able acre alley angle apex arch arrow aspen bacon badger bank banner barker barking barn baron barrow basil
  batch battle beam bean beard beck bee beer belt bend bias birch blade blessing bliss block bloom blossom boss boulder
  bower branch brand brewer brick bridge bridges bull burger bury cable camp cane card cave chambers champion chancellor
  chaplain charity charm child christian clement clerk close cloud clover coffee cold collier comfort commerce concord
  constant coral cork cotton cove crew crook crow current dark dear derby diamond divine dock dove down drake dream
  driver eagle earnest easy echo edge elder emerald english enterprise eve fair falcon favor favour fern field finch
  fine fish flag flood flower fortune fountain freedom fry fuller gale gamble garden gardener garland gem gift glory
  goodness gore grand grave graves groom grove guest hale ham hammer hand happy harbor hard haven hawk hay hazard head
  herb high hook horn hull independence innocent ivory jewel just keen kind lace land lark lead leaf leak lemon lock
  lodge lord luck mail manor maple marble marine marshal master masters meadow meek merchant merit merry mile mill
  miracle money moody moor more morning nation noon nurse oak ocean paradise parish parson patch peace peak pike pine
  plant pleasant plum pond pop port precious priest promise prosper providence prudence purchase quick rainbow raven
  real rector rest ridge ring rocky roman root rule russet sand savage scarlet self serenity settle shore skip slate
  spark sparks sparrow speed spice stack staple steward stock stout strange sugar summers sunday surprise swan tailor
  tanner thorn tower trinity trust truth union unity vale victory virtue wake walls ware water way weaver well wheeler
  win windy wing winters wisdom worth wren yard
determiners: a an any every her his its my no our so some such that the their these this those too very your
before_a_name: ask asked cc cheers dear email emailed hello hey hi named regards tell thank thanks told
before_a_place: from in near with
before_a_month: by during early end every from in last late mid next of since this through till until
after_a_name:
  again asked asks called calls confirmed emailed here needs phoned rang replied reported said says speaking told wanted
  wants wrote
opening_names:
  able best bill block book can chase check clear close dear do easy fair fine free good grant great happy hard hope just
  kind lead lock long love mail mark may more nice page patch pay post price purchase quick read reading ring rush
  settle short skip strange strong trust well will win
not_after_a_name:
  a all an any anyone be call check contact do everyone everything follow get give have he her him his i it keep let
  look make me my need not our reach see send she so some someone story take that the their them there these they things
  this those time to try up update us we work you your
mailboxes:
  accounts admin billing contact email enquiries hello help home info mail marketing me noreply office orders post
  privacy sales service support team test user work
legal_forms: co corp corporation inc limited llc llp ltd plc
