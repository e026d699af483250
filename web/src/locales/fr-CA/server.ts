export const server = {
  // Refusals.
  "wrong handle or password": "L’identifiant ou le mot de passe est incorrect",
  "the current password is wrong": "Le mot de passe actuel est incorrect",
  "too many wrong passwords; try again in {} min": "Trop de mots de passe incorrects; réessayez dans {} min",
  "this session has ended: sign in again": "La session est terminée : reconnectez-vous",
  "the handle `{}` is taken": "L’identifiant « {} » est déjà pris",
  "this invitation was already used, was revoked or has expired":
    "Cette invitation a déjà servi, a été révoquée ou a expiré",
  "you are already a member of this organisation": "Vous êtes déjà membre de cette organisation",
  "only an admin of the organisation may do this": "Seul un administrateur de l’organisation peut le faire",
  "the organisation would be left with no admin; make another member its admin first":
    "L’organisation n’aurait plus d’administrateur; nommez d’abord un autre membre",
  "{} would be left with no admin; make another operator its admin first":
    "{} n’aurait plus d’administrateur; nommez d’abord un autre opérateur",
  "there is already a workspace named {}": "Un espace de travail nommé {} existe déjà",
  "the agent {} already answers to `{}` here": "L’agent {} répond déjà ici à « {} »",
  "an operator already answers to `{}` here": "Un opérateur répond déjà ici à « {} »",
  "is required, and must not be blank": "Ce champ ne peut pas rester vide",
  "must hold a letter or a digit": "Doit contenir une lettre ou un chiffre",
  "must be at least {} characters": "Doit compter au moins {} caractères",
  "must be at most {} characters, and has {}": "Doit compter au plus {} caractères, et en compte {}",
  "must be a time zone such as Europe/Paris": "Doit être un fuseau horaire, comme America/Toronto",
  "must be entered again when the base URL changes": "Saisissez-la de nouveau quand l’URL de base change",
  "is required where the other price is given": "Obligatoire quand l’autre prix est indiqué",
  "this model is already being calibrated": "Ce modèle est déjà en cours d’étalonnage",
  "a check is already running in this workspace":
    "Une vérification est déjà en cours dans cet espace de travail",
  "the coach is still answering; wait, or stop it": "Le conseiller répond encore; attendez ou arrêtez-le",
  "this edit was already decided; propose it again":
    "Cette modification a déjà été tranchée; proposez-la de nouveau",
  "this edit was already applied; undo it instead":
    "Cette modification est déjà appliquée; annulez-la plutôt",
  "{} has changed since that version": "{} a changé depuis cette version",

  // The judge's rubric lines.
  "Its runs succeed": "Ses exécutions réussissent",
  "It can be judged pass or fail": "On peut trancher entre respect et manquement",
  "It is not redundant with another": "Ne fait pas double emploi",
  "It fires when it should": "Se déclenche quand il le faut",
  "Its instructions are clear and complete": "Ses instructions sont claires et complètes",
  "Its tools fit its job, and no more": "Ses outils conviennent à sa tâche, sans plus",
  "Its evals cover what it does": "Ses évaluations couvrent ce qu’il fait",
  "Its description says when to use it": "Sa description dit quand l’utiliser",
  "Its instructions can be followed": "Ses instructions peuvent être suivies",
  "Its scripts exist and its uses succeed": "Ses scripts existent et ses utilisations réussissent",
  "Something uses it": "Elle est utilisée",
  "Its cases cover the job": "Ses cas couvrent la tâche",
  "Its thresholds are sensible": "Ses seuils sont raisonnables",
  "It is not always passing or always failing": "Elle ne réussit pas toujours et n’échoue pas toujours",
  "It handles failure": "Il gère les échecs",
  "Its cost and duration suit its job": "Son coût et sa durée conviennent à sa tâche",
  "Its trigger and permissions fit its job": "Son déclencheur et ses autorisations conviennent à sa tâche",
  "Its permissions are as tight as its work allows":
    "Ses autorisations se limitent à ce qu’exige son travail",
  "Its schedule and limits fit": "Son horaire et ses limites conviennent",
};
