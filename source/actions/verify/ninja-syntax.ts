export const escapeValue = (text: string): string => text.replaceAll('$', '$$$$');

export const escapePath = (file: string): string => file.replaceAll(/[$ :]/g, '$$$&');
