#include "vocab/stop_lists.h"

#include <algorithm>

namespace firth {
namespace {

// Function words only, by class: a word that could name a subject is left to the counts.
// clang-format off
constexpr StopList kStopLists[] = {
    {"arabic", R"(
  هذا هذه ذلك تلك هؤلاء أولئك كل بعض أي غير نفس جميع
  أنا نحن أنت أنتم هو هي هم هن هما الذي التي الذين اللاتي ما ماذا من متى أين كيف لماذا هل كم
  كان كانت كانوا يكون تكون ليس ليست قد لقد سوف تم يتم يمكن قال قالت
  في إلى الى على عن مع بين عند حتى منذ خلال بعد قبل حول ضد دون نحو لدى فوق تحت عبر
  له لها لهم به بها فيه فيها منه منها عليه عليها إليه عنه وهو وهي وفي ومن وقد وكان ولا وأن
  و أو او ثم لكن بل إن أن ان أنه أنها إذا إذ لو كما لأن حيث بينما أما إلا
  لا لم لن نعم هنا هناك الآن أيضا فقط جدا أكثر
)"},
    {"chinese", R"(
  这 那 这个 那个 这些 那些 这样 那样 这种 这里 那里 此 该 其 每 各 某 所有 一些 一个 一种 一 个
  些 其他
  我 你 您 他 她 它 我们 你们 他们 她们 它们 自己 大家 我的 你的 他的 她的 谁 什么 哪 哪里 怎么
  怎样 为什么
  是 有 没有 会 能 可以 可能 要 应该 就是 不是 也是 都是 还是 还有 说
  的 地 得 了 着 过 之 所 们 吗 呢 吧 啊 呀 等
  在 从 到 向 对 对于 关于 于 以 为 为了 给 把 被 让 由 比 跟 通过 根据 上 下 中 里 内 前 后
  时
  和 与 及 以及 或 或者 而 而且 并 并且 但 但是 不过 因为 所以 因此 如果 虽然 然后 则
  不 没 很 太 更 最 也 都 就 才 又 再 还 只 已 已经 将 正在 却 非常 现在
  這 這個 這些 這樣 那個 一個 個 我們 你們 他們 們 什麼 沒有 沒 會 還 說 著 過 嗎 從 對 於 為
  給 讓 與 並 因為 雖然 已經 將 後 時 裡
)"},
    {"danish", R"(
  en et den det de denne dette disse al alt alle hver nogen noget nogle ingen intet mange meget mere
  mest anden andet andre samme sådan
  jeg mig min mit mine du dig din dit dine han ham hans hun hende hendes vi os vores i jer jeres dem
  deres dens dets sig sin sit sine man selv
  som der hvem hvad hvilken hvilke hvor hvornår hvorfor hvordan
  være er var været have har havde haft blive bliver blev blevet kan kunne skal skulle vil ville må
  måtte får fik siger sagde
  af på til fra med uden for om ved over under efter før mod hos mellem gennem ind ud op ned
  og eller men at hvis fordi da når mens end så både
  ikke ja nej jo også kun bare endnu allerede igen altid aldrig ofte her nu dog derfor måske lige
)"},
    {"dutch", R"(
  de het een deze dit die dat elk elke ieder iedere alle alles al sommige enkele geen veel meer
  meest weinig ander andere zelfde zo'n
  ik mij me mijn jij je jou jouw u uw hij hem zijn zij ze haar wij we ons onze jullie hen hun zich
  zelf men iemand niemand iets niets
  wie wat welk welke waar wanneer waarom hoe
  ben bent is was waren geweest hebben heb hebt heeft had hadden gehad worden word wordt werd werden
  geworden kan kun kunt kunnen kon konden zal zult zullen zou zouden moet moeten moest mag mogen wil
  willen doen doet zegt zei
  aan achter bij binnen boven buiten door in met na naar naast om onder op over per sinds te tegen
  tijdens tot tussen uit van vanaf via voor volgens zonder
  en of maar want dus omdat als dan toen terwijl hoewel zodat
  niet ja nee wel ook nog alleen zelfs heel zeer erg er hier daar nu weer altijd nooit vaak toch
  even zo echter misschien
)"},
    {"english", R"(
  a an the this that these those each every either neither some any no all both few many much more
  most less least other others another such same own several enough
  i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself
  she her hers herself it its itself they them their theirs themselves one ones
  someone somebody something anyone anybody anything everyone everybody everything nobody nothing none
  who whom whose which what when where why how whoever whatever whichever whenever wherever whether
  be am is are was were been being have has had having do does did doing done
  can cannot could may might must shall should will would ought get gets got getting
  say says said
  i'm i've i'd i'll we're we've we'd we'll you're you've you'd you'll he's he'd he'll she's she'd
  she'll it's it'll they're they've they'd they'll that's there's here's who's what's let's
  isn't aren't wasn't weren't haven't hasn't hadn't don't doesn't didn't can't couldn't won't wouldn't
  shouldn't mustn't s t d m ll re ve
  isn aren wasn weren hasn hadn don doesn didn couldn wouldn shouldn mustn
  about above across after against along among around as at before behind below beside besides between
  beyond by despite down during except for from in inside into like near of off on onto out outside
  over per since through throughout till to toward towards under until up upon via with within without
  and or nor but yet so if unless because although though while whereas than then
  not yes very too also just only even still already again ever never always often sometimes usually
  here there now once almost quite rather really perhaps maybe however therefore thus hence instead
  indeed else away back well etc e.g i.e mr mrs ms
)"},
    {"finnish", R"(
  tämä tämän tätä tässä tästä tähän tuo se sen sitä siinä siitä siihen sillä sille nämä näiden ne
  niiden niitä kaikki kaikkien jokainen jokin joku jotain muu muut muiden sama moni
  minä minun minua minulla sinä sinun hän hänen häntä hänellä hänelle me meidän meitä meillä te
  teidän he heidän heitä itse oma
  joka jonka jota jossa josta johon jolla jotka joiden joita mikä minkä mitä missä mistä mihin kuka
  milloin miksi miten kuinka
  olla olen olet on olemme olette ovat oli olin olivat ollut olleet olisi ole voi voidaan pitää
  täytyy saa sanoo sanoi en et ei emme ette eivät
  kanssa ilman ennen jälkeen aikana mukaan kautta yli alla välillä vastaan vuoksi
  ja sekä tai vai eli mutta vaan että jos kun koska vaikka kuin jotta sillä eikä
  kyllä myös vain vielä jo nyt sitten aina usein koskaan taas hyvin niin näin noin ehkä kuitenkin
  siis täällä siellä paljon
)"},
    {"french", R"(
  le la les un une des du de ce cet cette ces chaque quelque quelques tout toute tous toutes aucun
  aucune plusieurs autre autres même mêmes tel telle certains certaines
  je me moi tu te toi il elle on nous vous ils elles se soi lui eux leur leurs y en mon ma mes ton
  ta tes son sa ses notre nos votre vos celui celle ceux celles ceci cela ça rien
  qui que quoi dont où quel quelle quels quelles lequel laquelle lesquels quand comment pourquoi
  être suis es est sommes êtes sont étais était étaient été sera seront serait soit fut avoir ai as
  a avons avez ont avais avait avaient eu aura aurait ait faire fait font peut peuvent pouvoir doit
  doivent faut va vont dit
  à au aux dans par pour sur sous avec sans chez vers entre contre depuis pendant avant après selon
  parmi dès lors
  et ou mais donc or ni car si comme parce puisque lorsque tandis
  ne pas non oui plus moins très trop peu beaucoup assez aussi bien encore déjà toujours jamais
  souvent ici là alors ainsi puis seulement cependant pourtant tant
  c'est c'était d'un d'une d'autres d'être d'avoir d'en j'ai j'en l'a l'on l'un l'une l'autre n'a
  n'ai n'est n'était n'ont n'y n'en qu'il qu'ils qu'elle qu'elles qu'on qu'un qu'une qu'à qu'en
  s'est s'il s'en m'a jusqu'à jusqu'au
)"},
    {"german", R"(
  der die das den dem des ein eine einen einem einer eines dieser diese dieses diesen diesem jener
  jene jeder jede jedes jeden jedem alle allen aller allem alles kein keine keinen keinem keiner
  einige viele viel mehr wenig andere anderen anderer anderes solche beide beiden
  ich mich mir du dich dir er ihn ihm sie es wir uns ihr euch ihnen sich selbst man mein meine
  meinen meinem meiner dein deine sein seine seinen seinem seiner seines ihre ihren ihrem ihrer
  ihres unser unsere unseren unserer euer etwas nichts jemand niemand dessen deren denen
  wer wen wem was wo wann warum wie welche welcher welches welchen
  bin bist ist sind seid war waren gewesen sei wäre haben habe hast hat hatte hatten gehabt hätte
  werden werde wird wurde wurden worden würde würden kann können konnte könnte muss muß müssen
  musste soll sollen sollte will wollen wollte darf gibt sagt sagte
  ab an am ans auf aus bei beim bis durch für gegen hinter in im ins mit nach neben ohne seit über
  um unter von vom vor während wegen zu zum zur zwischen
  und oder aber sondern denn dass daß weil wenn ob als obwohl damit sowie
  nicht ja nein auch nur noch schon sehr so da dort hier dann nun jetzt immer nie oft wieder doch
  jedoch also zwar mal ganz etwa bereits dabei dafür daher darauf davon dazu deshalb vielleicht
)"},
    {"hindi", R"(
  यह वह ये वे इस उस इन उन इसे उसे इन्हें उन्हें इसका इसके इसकी उसका उसके उसकी उनका उनके उनकी इसमें
  उसने उन्होंने सब सभी हर कुछ कोई किसी कई अन्य एक
  मैं मुझे मेरा मेरे मेरी मैंने हम हमें हमारा हमारे हमारी तुम आप आपका आपके आपकी अपना अपने अपनी
  जो जिस जिन जिसे जिसमें क्या कौन कब कहाँ क्यों कैसे जब तब जहाँ
  है हैं हूँ हो था थे थी थीं होता होते होती होना होने हुआ हुए हुई होगा कर करना करने करता करते करती
  किया किए गया गए गई जा जाता जाते जाती रहा रहे रही सकता सकते सकती दिया लिया कहा
  का के की को ने से में पर तक लिए साथ बाद पहले द्वारा बिना बीच वाला वाले वाली
  और या तथा एवं व लेकिन मगर कि अगर यदि तो क्योंकि इसलिए
  न नहीं हाँ भी ही बहुत अब यहाँ वहाँ फिर अभी केवल ऐसा ऐसे जैसे
)"},
    {"indonesian", R"(
  ini itu tersebut para sang setiap tiap semua seluruh beberapa banyak lain lainnya suatu sebuah
  seorang sama
  saya aku kami kita kamu anda engkau kalian dia ia beliau mereka nya diri sendiri
  yang apa siapa mana kapan mengapa kenapa bagaimana berapa
  ada adalah ialah merupakan menjadi akan telah sudah sedang belum pernah bisa dapat boleh harus mau
  ingin kata mengatakan
  di ke dari pada kepada dalam untuk bagi dengan tanpa oleh tentang terhadap antara atas sebagai
  secara sejak hingga sampai selama setelah sebelum menurut melalui
  dan atau serta tetapi tapi namun karena sebab jika kalau bila agar supaya bahwa ketika saat
  sehingga maka meskipun seperti yaitu
  tidak tak bukan jangan ya juga pun hanya saja masih lagi sangat lebih paling selalu sering sini
  sana sekarang lalu kemudian mungkin bahkan
)"},
    {"italian", R"(
  il lo la i gli le un uno una questo questa questi queste quel quello quella quelli quelle quei
  ogni qualche tutto tutta tutti tutte alcuni alcune nessuno altro altra altri altre stesso stessa
  tale molti molte
  io me mi tu te ti lui lei egli esso essa noi ci voi vi loro essi si sé ne li mio mia miei mie tuo
  tua suo sua suoi sue nostro nostra nostri vostro proprio ciò niente nulla qualcosa
  che chi cui quale quali quanto quando dove come perché cosa
  essere sono sei è siamo siete era erano stato stata stati fu sarà sarebbe sia siano avere ho hai
  ha abbiamo avete hanno aveva avevano avuto abbia fare fa fatto può possono deve viene detto
  di a da in con su per tra fra del dello della dei degli delle al allo alla ai agli alle dal dallo
  dalla dai dagli dalle nel nello nella nei negli nelle sul sullo sulla sui sugli sulle col ad senza
  sopra sotto dopo prima verso contro durante fino
  e ed o oppure ma però anche se né mentre quindi dunque cioè
  non sì no più meno molto poco troppo tanto già ancora sempre mai spesso qui qua lì là ora poi così
  solo invece forse pure c'è c'era l'ho l'ha d'un
)"},
    {"japanese", R"(
  これ それ あれ どれ この その あの どの ここ そこ あそこ どこ こう そう どう こんな そんな これら
  それら
  私 僕 あなた 彼 彼女 彼ら 我々 自分 誰 何 いつ なぜ こと もの ため よう とき ところ ほう
  です でした でしょう だ だっ だった だろう で ます まし ました ません ある あり あっ ない なかっ
  なく いる いた いて い する した して し します しま され される さ れ れる られ られる なる なり
  なっ なった できる でき いう 言う た て てい たい ず う ん
  は が を に へ と の も や か ね よ な ば から まで より など だけ しか ほど でも では には
  とは への での として について によって による により という って
  そして しかし また または および だから ので のに けど けれど なら たら ながら ただ
  はい いいえ とても もう まだ よく すぐ さらに お ご さん たち 的
)"},
    {"norwegian", R"(
  en ei et den det de denne dette disse all alt alle hver noen noe ingen mange mye mer mest annen
  annet andre samme slik
  jeg meg min mitt mine du deg din ditt dine han ham hans hun henne hennes vi oss vår vårt våre dere
  deres dem seg sin sitt sine man selv
  som hvem hva hvilken hvilke hvor når hvorfor hvordan
  være er var vært ha har hadde hatt bli blir ble blitt kan kunne skal skulle vil ville må måtte får
  fikk sier sa
  av i på til fra med uten for om ved over under etter før mot hos mellom gjennom inn ut opp ned å
  og eller men at hvis fordi da mens enn så både
  ikke ja nei jo også bare ennå allerede igjen alltid aldri ofte her der nå derfor kanskje veldig
)"},
    {"polish", R"(
  ten ta to te ci tego tej tym tych temu tę tą taki taka takie każdy wszystko wszyscy wszystkie
  wszystkich inny inne innych sam sama kilka wiele jeden
  ja mnie mi ty cię ciebie on ona ono oni one go jego jej mu ich im nim niej nich my nas nam wy was
  się siebie sobie mój moja moje nasz nasze swój swoje swoją swoich coś ktoś nic nikt
  kto co czego czym który która które którego której którym których którzy jaki jakie jak gdzie
  kiedy dlaczego czy
  być jest są jestem był była było byli były będzie będą by mieć ma mam mają miał może mogą można
  musi trzeba został została zostało powiedział
  w we z ze na do od o po za przez dla przy przed nad pod bez u między według podczas
  i a oraz lub albo ani ale lecz że iż żeby aby bo ponieważ jeśli jeżeli gdy więc niż czyli
  nie tak też także również tylko już jeszcze bardzo bardziej zawsze nigdy często tu tutaj tam teraz
  potem nawet jednak właśnie
)"},
    {"portuguese", R"(
  o a os as um uma uns umas este esta estes estas esse essa esses essas aquele aquela aqueles
  aquelas isto isso aquilo cada todo toda todos todas tudo algum alguma alguns algumas nenhum outro
  outra outros outras mesmo mesma muitos muitas tal qualquer
  eu me mim tu te ti você vocês ele ela eles elas nós nos vos se si lhe lhes meu minha meus minhas
  teu tua seu sua seus suas nosso nossa nossos nossas dele dela deles delas algo alguém nada ninguém
  que quem qual quais quanto quando onde como porque
  ser sou é somos são era eram foi foram sido sendo será seria seja estar estou está estão estava
  estavam ter tenho tem têm temos tinha teve tido há havia fazer faz feito pode podem deve vai vão
  disse diz
  de em por para pra com sem sobre sob entre até desde contra após durante do da dos das no na nas
  ao à aos às pelo pela pelos pelas num numa deste desta desse dessa neste nesta nesse nessa
  e ou mas nem pois porém embora enquanto
  não sim mais menos muito pouco tão também só apenas já ainda sempre nunca aqui ali lá agora então
  assim depois antes bem talvez
)"},
    {"russian", R"(
  этот эта это эти этого этой этом этих этим эту тот та то те того той том тех тем такой такая такое
  такие весь вся всё все всего всех всем каждый другой другие других сам сама один одна несколько
  я меня мне мной ты тебя тебе он его ему им него нему нём нем ним она её ее ей ней неё нее оно мы
  нас нам вы вас вам они их них ими себя себе мой моя мои наш наша наши ваш свой своя свои своей
  своих своего ничего
  кто что чего чем какой какая какие который которая которое которые которого которой которых где
  куда когда почему как сколько
  быть есть был была было были будет будут может могут можно нужно надо должен сказал говорит
  в во на с со к ко по о об от до из за у для при про без над под перед после через между около
  и а но или да ни ли же бы чтобы если хотя потому поэтому так также тоже то либо
  не нет только уже ещё еще даже очень более менее здесь тут там теперь сейчас тогда потом всегда
  никогда вот ну ведь лишь просто однако
)"},
    {"spanish", R"(
  el la los las lo un una unos unas uno este esta estos estas esto ese esa esos esas eso aquel
  aquella cada todo toda todos todas algún alguna algunos algunas ningún ninguna otro otra otros
  otras mismo misma muchos muchas varios tal cualquier
  yo me mí tú te ti usted ustedes él ella ello ellos ellas nosotros nos vosotros os se sí le les mi
  mis tu tus su sus nuestro nuestra nuestros nuestras algo alguien nada nadie
  que qué quien quién quienes cual cuál cuales cuyo cuando cuándo donde dónde como cómo cuanto
  ser soy eres es somos son era eran fue fueron sido siendo será sería sea estar estoy está están
  estamos estaba estaban haber he has ha hemos han hay había habían haya tener tengo tiene tienen
  tenía hacer hace hecho puede pueden debe va van dijo dice
  a al ante bajo con contra de del desde durante en entre hacia hasta para por según sin sobre tras
  y e o u ni pero sino aunque porque pues si mientras
  no más menos muy mucho poco tan tanto también tampoco solo sólo ya aún todavía siempre nunca aquí
  allí ahí ahora entonces luego antes después así bien además quizás
)"},
    {"swedish", R"(
  en ett den det de denna detta dessa all allt alla varje någon något några ingen inget inga många
  mycket mer mest annan annat andra samma sådan
  jag mig min mitt mina du dig din ditt dina han honom hans hon henne hennes vi oss vår vårt våra ni
  er dem deras dess sig sin sitt sina man själv
  som vem vad vilken vilket vilka var när varför hur
  vara är varit ha har hade haft bli blir blev blivit kan kunna kunde ska skall skulle vill ville
  måste får fick finns säger sade sa
  av i på till från med utan för om vid över under efter före mot hos mellan genom inom enligt in ut
  upp ner åt
  och eller men att eftersom då medan än så både samt
  inte ej ja nej ju också även bara ännu redan igen alltid aldrig ofta här där nu sedan dock därför
  kanske väl
)"},
    {"turkish", R"(
  bir bu şu o bunlar bunu bunun buna bunda her bütün tüm bazı birçok hiç hiçbir diğer başka aynı
  böyle öyle şöyle şey
  ben beni bana benim sen seni sana senin onu ona onun biz bizi bize bizim siz sizi size sizin onlar
  onları onların kendi kendisi
  ne neden niçin nasıl kim hangi nerede kaç mi mı mu mü
  var yok değil idi ise olan olarak oldu olduğu olduğunu olur olmak olması olup eden etti etmek dedi
  diye
  ile için gibi kadar göre sonra önce beri karşı doğru rağmen üzere üzerine arasında içinde
  tarafından
  ve veya ya yahut ama fakat ancak çünkü eğer ki de da hem yani
  evet hayır çok az daha en bile sadece yalnız artık yine hep şimdi burada orada belki ayrıca
)"},
};
// clang-format on

}  // namespace

std::span<const StopList> stop_lists() { return kStopLists; }

const StopList* find_stop_list(std::string_view language) {
  const auto* const found = std::ranges::find(kStopLists, language, &StopList::language);
  return found == std::end(kStopLists) ? nullptr : found;
}

}  // namespace firth
