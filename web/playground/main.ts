import { byId } from './dom.js';
import { acceptFiles } from './files.js';
import { Session } from './session.js';
import { fillMenus, menu } from './setup.js';

fillMenus();
const session = new Session();

menu('program').onchange = () => session.changeProgram();
menu('size').onchange = () => session.resize();
menu('storage').onchange = () => session.reopen();
menu('limits').onchange = () => session.reopen();
menu('shown').onchange = () => session.showArray(menu('shown').value);
byId('reset').onclick = () => session.restart();
byId('save-npy').onclick = () => session.download('npy');
byId('save-png').onclick = () => session.download('png');
byId('forget').onclick = () => {
  session.forgetFile();
  byId('choose').focus();
};
acceptFiles((file) => session.useFile(file));

session.changeProgram();
