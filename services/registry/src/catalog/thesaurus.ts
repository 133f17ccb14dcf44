// Everyday English beside the words that APIs use. It is model-written, for the common kinds of service and for no
// one API. Each entry lists words of like meaning, and `_` joins a phrase.

const entries = (text: string): string[][] => text.split(/[;\n]/).map((entry) => entry.match(/\S+/g) ?? []);

/** What can be done to any resource. */
export const ACTIONS = {
  read: "get list fetch retrieve read show view see display browse inspect tell check find_out look_at look_up describe",
  search: "search find look_for lookup query locate",
  create:
    "create add make new open start put post set_up spin_up sign_up register submit insert leave write give store save",
  update: "update edit change modify patch set alter adjust fix correct amend replace configure mark turn switch",
  delete: "delete remove erase destroy drop discard purge wipe clear get_rid kick throw_out take_off tear_down unset",
} as const;

/** Short forms and other spellings, which are the very same word. */
export const SPELLINGS = entries(`
  repository repo; organization organisation org; pull_request pr; merge_request mr; database db; application app
  configuration config; information info; message msg; directory dir; environment env; statistics stats
  specification spec; administrator admin; favorite favourite; license licence; catalog catalogue; color colour
`);

export const SYNONYMS = entries(`
  cancel stop abort halt terminate end kill call_off; pause stop suspend hold; resume continue unpause
  run execute trigger launch start dispatch invoke kick_off; again rerun re retry redo repeat resend; restart reboot
  enable activate turn_on switch_on allow; disable deactivate turn_off switch_off; restore recover undelete undo revert rollback
  copy duplicate clone fork; move transfer migrate hand_over; merge combine; compare difference diff versus between
  send post deliver email share; upload attach import share; download export save; publish release ship; sync refresh
  ask request; approve accept confirm sign_off; reject decline deny refuse dismiss; validate verify check test
  assign assignee delegate allocate; invite invitation; join enroll; subscribe follow watch subscription subscriber
  unsubscribe unfollow unwatch mute; block ban; lock freeze; protect prevent restrict protection guard; revoke withdraw
  close resolve finish complete done; archive shelve; resize scale bigger smaller grow shrink; reply answer respond thread
  schedule book plan reserve; reschedule postpone; suggest recommend recommendation; render convert; rename name
  buy purchase order checkout; pay payment charge; refund money_back reimburse; payout withdraw; dispute chargeback
  user person people someone somebody anyone everyone account colleague; member membership people belong staff employee
  collaborator colleague teammate coworker; participant attendee guest attend; customer client buyer; contact lead
  organization company workspace tenant; team group; admin administrator owner; author creator contributor
  my me mine myself authenticated current own logged_in; profile account bio; avatar photo picture image icon
  permission access role right privilege grant; secret password credential token; key token; login sign_in log_in authenticate
  issue ticket bug problem defect; task todo to_do chore; comment note remark discussion feedback; label tag category
  reaction emoji like thumbs_up upvote react; star favorite favourite bookmark; milestone sprint; due deadline
  message chat text said; channel conversation room; notification alert inbox notify; email mail; sms text_message
  meeting call appointment event; calendar agenda; presence online availability; poll survey vote; recording video
  file document content attachment; folder directory; asset attachment binary artifact; zip archive tarball; snippet paste
  repository project codebase; pull_request merge_request; commit revision; branch ref reference; code source
  workflow pipeline ci build job; deployment deploy rollout; release version; dependency package library
  webhook hook callback; vulnerability vulnerable security advisory cve; leak expose; variable env
  server machine vm instance host node; region location data_center zone; volume disk storage; backup snapshot
  domain dns hostname; certificate cert ssl tls; settings configuration config preference option; rule policy
  log output trace; history activity event timeline past audit; status state health progress; error failure fail broken
  statistics stats metrics analytics insight report; traffic visit visitor view; usage consumption spend
  limit quota allowance remaining left; count how_many number total; balance money funds owe; price cost how_much fee
  invoice bill billing receipt; coupon discount promotion voucher; product item goods; inventory stock; shipment shipping delivery
  song track music; artist band musician; article post page; table sheet spreadsheet; row record entry; column field
  latest newest recent last lately; current now; top popular best most; all every; pending waiting outstanding; detail information info
`);
