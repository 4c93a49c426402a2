//! Fonts as the size and the image of each letter.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::base::{Name, allocation, path_text};
use crate::engine::digest::hash_plain_data;
use crate::profile::Dialect;
use crate::project::{Font, Project, Sprite, SpriteFrame};
use crate::trace::Rect;

/// Arial's advances from the space to the tilde, in thousandths of its size in pixels.
const ARIAL: [u16; 95] = [
    278, 278, 355, 556, 556, 889, 667, 191, 333, 333, 389, 584, 278, 333, 278, 278, 556, 556, 556, 556, 556, 556, 556,
    556, 556, 556, 278, 278, 584, 584, 584, 556, 1015, 667, 667, 722, 722, 667, 611, 778, 722, 278, 500, 667, 556, 833,
    722, 778, 667, 778, 722, 667, 611, 722, 667, 944, 667, 667, 611, 278, 278, 278, 469, 556, 333, 556, 556, 500, 556,
    556, 278, 556, 556, 222, 222, 500, 222, 833, 556, 556, 556, 556, 333, 500, 278, 556, 500, 722, 500, 500, 500, 334,
    260, 334, 584,
];
/// From here on, characters are mostly as wide as they are high.
const FIRST_WIDE: char = '\u{2e80}';
/// For any other character: the advance of Arial's digits and of many of its small letters.
const USUAL_ADVANCE: u16 = 556;
/// At 96 pixels to the inch, a pixel is three quarters of a point.
const POINTS_PER_THOUSAND_PIXELS: f64 = 750.0;

#[derive(Clone, Debug)]
pub struct Fonts {
    faces: Arc<BTreeMap<i32, Arc<Face>>>,
    default: Arc<Face>,
    next: i32,
    /// Of the faces that scripts have added.
    bytes: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Face {
    pub name: Name,
    pub family: String,
    /// In points.
    pub size: f64,
    pub bold: bool,
    pub italic: bool,
    pub line_height: f64,
    /// The sprite that it was made from.
    pub sprite: Option<u32>,
    pub glyphs: BTreeMap<char, Glyph>,
    /// How far a character that has no glyph moves the pen. With none, as far as in Arial.
    spare_advance: Option<f64>,
    /// Such a face is part of the game's state, where the project's own are not.
    is_made_by_script: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Glyph {
    /// In a sprite font, the frame that shows it.
    pub frame: Option<u32>,
    pub image: Name,
    pub part: Rect,
    /// From the pen.
    pub offset: (f64, f64),
    pub advance: f64,
}

/// How a sprite font sets its letters.
#[derive(Clone, Copy)]
pub struct LetterSpacing {
    /// Each letter is only as wide as its visible pixels.
    pub is_proportional: bool,
    pub gap: f64,
}

impl Fonts {
    pub fn new(project: &Project) -> Self {
        let faces = (0..).zip(project.fonts.iter().map(|font| Arc::new(Face::of(font)))).collect();
        let default = match project.dialect {
            Dialect::Studio1 => Face::estimated("Arial", 12.0),
            _ => Face { line_height: 19.0, spare_advance: Some(9.0), ..Face::estimated("Roboto Mono", 11.0) },
        };
        Self { faces: Arc::new(faces), default: Arc::new(default), next: project.fonts.len() as i32, bytes: 0 }
    }

    pub fn get(&self, index: i32) -> Option<&Arc<Face>> {
        self.faces.get(&index)
    }

    pub fn get_or_default(&self, index: i32) -> &Arc<Face> {
        self.get(index).unwrap_or(&self.default)
    }

    /// Puts a face in the place of one that exists, or else in a new place, and gives its index.
    pub fn put(&mut self, index: Option<i32>, face: Face) -> i32 {
        let index = index.filter(|&index| self.get(index).is_some()).unwrap_or(self.next);
        self.next = self.next.max(index.saturating_add(1));
        self.remove(index);
        self.bytes += face.bytes();
        Arc::make_mut(&mut self.faces).insert(index, Arc::new(Face { is_made_by_script: true, ..face }));
        index
    }

    pub fn remove(&mut self, index: i32) {
        let removed = Arc::make_mut(&mut self.faces).remove(&index);
        self.bytes = self.bytes.saturating_sub(removed.map_or(0, |face| face.bytes()));
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn digest(&self, hasher: &mut impl Hasher) {
        // The default face never changes.
        let Self { faces, default: _, next, bytes } = self;
        (faces.len(), next, bytes).hash(hasher);
        for (index, face) in faces.iter() {
            index.hash(hasher);
            if face.is_made_by_script {
                hash_plain_data(face, hasher);
            }
        }
    }
}

impl Face {
    /// For a font whose glyphs are not known.
    pub fn estimated(family: &str, size: f64) -> Self {
        Self { family: family.into(), size, line_height: (size * 1.5).round(), ..Self::default() }
    }

    fn of(font: &Font) -> Self {
        let image = Name::from(&font.image.as_deref().map(path_text).unwrap_or_default());
        let glyph = |glyph: &crate::project::Glyph| {
            let part = Rect::sized(glyph.x.into(), glyph.y.into(), glyph.width.into(), glyph.height.into());
            (glyph.character, Glyph { frame: None, image, part, offset: (glyph.offset, 0.0), advance: glyph.advance })
        };
        let &Font { name, bold, italic, line_height, .. } = font;
        let glyphs = font.glyphs.iter().map(glyph).collect();
        let spare_advance = font.glyph(' ').or(font.glyphs.first()).map(|glyph| glyph.advance);
        Self { name, bold, italic, line_height, glyphs, spare_advance, ..Self::estimated(&font.family, font.size) }
    }

    /// One frame for each character.
    pub fn of_sprite(
        index: u32,
        sprite: &Sprite,
        characters: &[char],
        spacing: LetterSpacing,
        project: &Project,
    ) -> Self {
        let mut glyphs = BTreeMap::new();
        for (number, (&character, frame)) in characters.iter().zip(&sprite.frames).enumerate() {
            glyphs.insert(character, Glyph::of_frame(sprite, frame, number as u32, spacing, project));
        }
        let widest = glyphs.values().map(|glyph| glyph.advance).reduce(f64::max);
        let height = f64::from(sprite.height);
        Self {
            name: sprite.name,
            size: height,
            line_height: height,
            sprite: Some(index),
            glyphs,
            spare_advance: Some(widest.unwrap_or(f64::from(sprite.width) + spacing.gap)),
            ..Self::default()
        }
    }

    pub fn bytes(&self) -> usize {
        allocation::shared::<Face>() + self.family.len() + allocation::tree::<(char, Glyph)>(self.glyphs.len())
    }

    /// Its own advances are not known, and Arial's stand in for them.
    pub fn is_estimated(&self) -> bool {
        self.spare_advance.is_none()
    }

    pub fn is_monospaced(&self) -> bool {
        self.advance('i') == self.advance('W')
    }

    pub fn advance(&self, character: char) -> f64 {
        let known = self.glyphs.get(&character).map(|glyph| glyph.advance).or(self.spare_advance);
        known.unwrap_or_else(|| self.advance_in_arial(character))
    }

    fn advance_in_arial(&self, character: char) -> f64 {
        let thousandths = match ARIAL.get((character as usize).wrapping_sub(' ' as usize)) {
            Some(&thousandths) => thousandths,
            None if character >= FIRST_WIDE => 1000,
            None => USUAL_ADVANCE,
        };
        (f64::from(thousandths) * self.size / POINTS_PER_THOUSAND_PIXELS).round()
    }

    pub fn width(&self, text: &str) -> f64 {
        text.chars().fold(0.0, |width, character| width + self.advance(character))
    }
}

impl Glyph {
    fn of_frame(sprite: &Sprite, frame: &SpriteFrame, number: u32, spacing: LetterSpacing, project: &Project) -> Self {
        let mut left = 0.0;
        let mut width = f64::from(sprite.width);
        if spacing.is_proportional
            && let Some(visible) = sprite.visible_box(frame, project)
        {
            left = f64::from(visible.left);
            width = f64::from(visible.right + 1 - visible.left);
        }
        let (origin_x, origin_y) = sprite.origin;
        let offset = (if spacing.is_proportional { 0.0 } else { -origin_x }, -origin_y);
        let part = Rect::sized(left + f64::from(frame.left), 0.0, width, sprite.height.into());
        Self { frame: Some(number), image: frame.image_name(), part, offset, advance: width + spacing.gap }
    }
}
